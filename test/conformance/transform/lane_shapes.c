// Lanes along rows of their own, over triangles, through several loops, and beside conditions, reductions and
// last values.
//
// CFLAGS: -O2
// ARGS: 53 19
// ARGS: 9 1
// ARGS: 21 0
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int n, m, index_left;
static double last;

static void print(const double *v, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum = sum * 0.99 + v[i];
    printf("%a\n", sum);
}

// Only the first use of the element stands under the test.
static void met_elsewhere(double (*c)[n], int row, int first_way) {
#pragma hpf independent
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++) {
            if (first_way)
                c[row][j] += 1;
            else
                c[i][j] += 2;
            c[row][j] *= 0.75;
        }
}

static void rows(double (*a)[n], double *x, double *y, double *total) {
#pragma hpf independent reduction(total)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            total[j] = total[j] + (i + j) % 7;
            y[i] += a[i][j] * x[j];
        }
#pragma hpf independent
    for (int i = n - 1; i >= 0; i--) {
        last = i;
        for (index_left = m - 1; index_left > 0; index_left--)
            a[i][index_left] = last = last / 2 + a[i][index_left];
    }
    printf("%a %d\n", last, index_left);
}

static void ragged_rows(double (*a)[n], double *x, double *y) {
#pragma hpf independent
    for (int i = 0; i < n; i++) {
        const int end = n - i - 3;
        for (int j = i - m; j <= end; j++)
            y[i] = y[i] * 0.5 + x[j + m] * a[i][0];
        for (int j = i - 1; j >= 0; j--)
            a[i][j] += a[i][j + 1] / 4;
    }
}

static void ragged_columns(double (*a)[n], double *flat) {
    for (int k = 0; k < 2; k++) {
#pragma hpf independent
        for (int j = 0; j < n; j++)
            for (int i = j + 1; i < n - k; i++)
                flat[i * n + j] += flat[(i - 1) * n + j] * 0.25 + a[i][j];
#pragma hpf independent
        for (int j = n - 1; j >= 0; j--) {
            double sum = j;
            for (int i = n - 1 - j; i > m; i--) {
                if (a[i][j] > 0.05)
                    sum = sum / 2 + exp2(i % 2);
                flat[i * n + j] -= sum;
            }
            flat[j] = sum;
        }
    }
}

static void ragged_product(double (*a)[n], double (*c)[n]) {
#pragma hpf independent
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < m; k++)
            for (int j = 0; j <= i; j++)
                c[i][j] += a[i][k] * a[j][k];
        for (int k = 0; k < m; k++)
            for (int j = i + 2; j < n - i; j++)
                c[i][j] = c[i][j] / 2 + a[k][j];
    }
}

static void column_product(double (*a)[n], double (*c)[n], double *flat) {
#pragma hpf independent
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            for (int k = 0; k < m; k++)
                c[i][j] -= a[i][k] * a[k][j];
    long count = 0;
#pragma hpf independent reduction(count)
    for (int j = 0; j < n; j++)
        for (int k = 0; k < m; k++) {
            double carry = k;
            for (int i = 0; i < n; i++) {
                carry = carry * 0.5 + flat[i * n + j];
                flat[i * n + j] = carry * 0.4;
                count += carry > 0;
            }
        }
    printf("%ld\n", count);
}

static void scratch(double (*a)[n], double (*c)[n], double *sum) {
#pragma hpf independent new (sum)
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            sum[j] = 0;
            for (int k = 0; k < m; k++)
                sum[j] += c[i][k] * a[k][j];
        }
        for (int j = 0; j < n; j++)
            c[i][j] = sum[j];
    }
}

// With one array for all three, the sum reads its own element, and the loop over j is not independent.
static void aliased(double (*to)[n], double (*from)[n], double (*by)[n]) {
#pragma hpf independent
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < m; k++)
                to[i][j] += from[i][k] * by[k][j] * 0.01;
#pragma hpf independent
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            to[i][m] += from[i][j] * 0.01;
}

// The last iteration does not assign the one, and the other keeps its first value until it is assigned.
static void not_last(double (*a)[n], double *y) {
    double seen = -1, scale = 3;
#pragma hpf independent
    for (int i = 0; i < n; i++)
        for (int j = i; j < n - 5; j++)
            seen = y[i] += a[i][j];
#pragma hpf independent new (scale)
    for (int j = 0; j < n; j++) {
        if (m < 0)
            scale = 5;
        for (int i = 0; i < m; i++)
            y[j] += scale * a[i][j];
    }
    printf("%a\n", seen);
}

int main(int argc, char **argv) {
    if (argc < 3)
        return 2;
    n = atoi(argv[1]), m = atoi(argv[2]);
    double(*a)[n] = malloc(n * sizeof *a), (*c)[n] = calloc(n, sizeof *c), (*turns)[n] = calloc(n, sizeof *c);
    double *flat = calloc(n * n, sizeof *flat), *y = calloc(n, sizeof *y), *x = malloc((n + m) * sizeof *x);
    double *total = calloc(n, sizeof *total), *sum = malloc(n * sizeof *sum);
#pragma hpf shape flat[n][n]
#pragma hpf distribute a[block][*], c[block][*], turns[cyclic(3)][*], flat[*][block], y[block]
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            a[i][j] = 1.0 / (i + 2 * j + 1);
    for (int i = 0; i < n + m; i++)
        x[i] = 1.0 / (i + 3);
    rows(a, x, y, total);
    print(total, n);
    ragged_rows(a, x, y);
    ragged_columns(a, flat);
    ragged_product(a, c);
    column_product(a, c, flat);
    scratch(a, c, sum);
    aliased(c, a, a);
    aliased(c, c, a);
    not_last(a, y);
    met_elsewhere(c, n / 2, m < 0);
#pragma hpf independent
    for (int i = 0; i < n; i++)
        for (int k = 0; k < m; k++)
            for (int j = i; j < n; j++)
                turns[i][j] += x[j] * x[k + i];
    print(a[0], n * n), print(c[0], n * n), print(turns[0], n * n), print(flat, n * n), print(y, n);
    free(a), free(c), free(turns), free(flat), free(y), free(x), free(total), free(sum);
    return 0;
}
