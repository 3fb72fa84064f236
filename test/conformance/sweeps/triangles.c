// Nests in which each row reads finished ones, in many spellings, and with sizes that leave odd bands.
// ARGS: 157
// ARGS: 2
// ARGS: 67
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST = 157 };
static double pivot[MOST];

static void fill(int n, double (*a)[n]) {
#pragma hpf independent
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            a[i][j] = i == j ? n + 1.0 : 1.0 / (1 + (i * 3 + j * 5) % 11);
}

static void show(const char *name, int count, const double *x) {
    double sum = 0;
    for (int k = 0; k < count; k++)
        sum += x[k] * (1 + k % 13);
    printf("%s %a\n", name, sum);
}

static void cholesky(int n, double (*a)[n]) {
    int i, j, k;
    for (i = 0; i < n; i++) {
        for (j = 0; j <= i; j++) {
            double sum = a[i][j];
            for (k = 0; k <= j - 1; k++)
                sum = sum - a[i][k] * a[j][k];
            a[i][j] = i == j ? sqrt(sum) : sum / a[j][j];
        }
    }
    printf("index %d\n", i);
}

// The diagonal's sum lives through all of a row, and the pivots are plain memory.
static void with_pivots(size_t n, double *a) {
    for (size_t i = 0; i < n; i++) {
        double *row = a + i * n, rest = row[i];
        for (size_t j = 0; j < i; j++) {
            for (size_t k = 0; k < j; k++)
                row[j] -= row[k] * a[j * n + k] * pivot[k];
            row[j] /= pivot[j];
            rest -= row[j] * row[j] * pivot[j];
        }
        if (rest > 0)
            pivot[i] = rest;
    }
}

// Each row needs the one before it at every column.
static void lu(int n, double **a) {
    static double w;
    for (int i = 0; i < n; i++) {
        int j, k;
        for (j = 0; j < i; j++) {
            w = a[i][j];
            for (k = 0; k < j; k++)
                w -= a[i][k] * a[k][j];
            a[i][j] = w / a[j][j];
        }
#pragma hpf independent
        for (j = i; j < n; j++)
            for (k = 0; k < i; k++)
                a[i][j] -= a[i][k] * a[k][j];
    }
}

static void lu_in_one_loop(int n, double (*a)[n]) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            const int last = i < j ? i : j, place = j;
            for (int k = 0; k < last; k++)
                a[i][place] -= a[i][k] * a[k][place];
            if (j < i)
                a[i][j] /= a[j][j];
        }
}

static void lu_by_updates(int n, double (*a)[n]) {
    for (int i = 1; i < n; i++)
        for (int k = 0; k < i; k++) {
            const double factor = a[i][k] /= a[k][k];
            for (int j = k + 1; j < n; j++)
                a[i][j] -= factor * a[k][j];
        }
}

static void from_the_corner(int n, double (*a)[n]) {
    for (long i = n - 1; i >= 0; i--)
        for (long j = n - 1; j > i; j--) {
            for (long k = n - 1; k > j; k--)
                a[i][j] -= a[i][k] * a[j][k];
            a[i][j] /= a[j][j];
        }
}

static void towards_the_edge(int n, double (*a)[n]) {
    for (int i = 1; i < n; i++)
        for (int j = i - 1; j >= 0; j--)
            for (int k = j + 1; k < i; k++)
                a[i][j] += a[i][k] * a[k][j] / n;
}

static void orthogonalize(int n, double (*q)[n]) {
    for (int i = 0; i < n; i++) {
        for (int p = 0; p < i; p++) {
            double dot = 0;
            for (int t = 0; t < n; t++)
                dot += q[i][t] * q[p][t];
            for (int t = 0; t < n; t++)
                q[i][t] -= dot * q[p][t];
        }
        double norm = 0;
        for (int t = 0; t < n; t++)
            norm += q[i][t] * q[i][t];
        for (int t = 0; t < n; t++)
            q[i][t] /= sqrt(norm);
    }
}

static double dot(const double *x, const double *y, int count) {
    double sum = 0;
    for (int k = 0; k < count; k++)
        sum += x[k] * y[k];
    return sum;
}

static void subtract(double *y, double factor, const double *x, int count) {
    for (int k = 0; k < count; k++)
        y[k] -= factor * x[k];
}

static void through_calls(int n, double (*a)[n]) {
    for (int i = 0; i < n; i++)
        for (int p = 0; p < i; p++)
            subtract(a[i], dot(a[i], a[p], n) / dot(a[p], a[p], n), a[p], n);
}

// The first row sets a bound for all others; two branches store to a sum that the loop also reads by another
// name; a row keeps a literal; an unsigned start wraps around.
static void near_misses(int n, double (*a)[n], unsigned low) {
    for (int i = 0; i < n; i++) {
        double *row = a[i];
        row[0] = 7;
        for (int j = 1; j < i; j++)
            for (int k = (int)a[0][0]; k < j; k++)
                row[j] -= row[k] * a[j][k] / n;
    }
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++)
            for (int k = 0; k <= j; k++) {
                const double half = a[i][j] / 2;
                if (i < 3)
                    a[i][j] = half;
                else
                    a[i][j] = half + a[i][k] / 9 + a[j][0] / 7;
            }
    for (int i = 0; i < n; i++) {
        const double *weight = (const double[]){1.0 / (n + i), 1.0 / n};
        for (int j = 0; j < i; j++)
            a[i][i] -= a[i][j] * a[j][j] * weight[j % 2];
    }
    for (unsigned i = 4; i < (unsigned)n; i++)
        for (unsigned j = low - 2; j < i; j++)
            a[i][j] -= a[j][0] / n;
}

#define RUN(name, a, ...) (fill(n, a), name(n, __VA_ARGS__), show(#name, n * n, a[0]))

int main(int argc, char **argv) {
    const int n = argc > 1 ? atoi(argv[1]) : MOST;
    double(*a)[n] = malloc(n * sizeof *a), (*b)[n] = malloc(n * sizeof *b), (*c)[n] = malloc(n * sizeof *c);
#pragma hpf distribute a[block][*], b[cyclic][*], c[block][block]
    double **rows = malloc(n * sizeof *rows);
#pragma hpf distribute rows[cyclic(3)][*]
    for (int i = 0; i < n; i++)
        rows[i] = malloc(n * sizeof **rows);

    RUN(cholesky, a, a);
    RUN(cholesky, b, b);
    RUN(with_pivots, a, a[0]);
    show("pivots", n, pivot);
    RUN(lu_in_one_loop, b, b);
    RUN(lu_in_one_loop, c, c);
    RUN(lu_by_updates, a, a);
    RUN(from_the_corner, b, b);
    RUN(towards_the_edge, a, a);
    RUN(orthogonalize, a, a);
    RUN(through_calls, b, b);
    RUN(near_misses, a, a, 0);

    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            rows[i][j] = i == j ? n : 1.0 / (1 + i + 2 * j);
    lu(n, rows);
    for (int i = n / 2; i < n; i += 40)
        show("lu", n, rows[i]);
    return 0;
}
