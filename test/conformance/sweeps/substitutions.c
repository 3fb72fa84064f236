// Triangular solves, whose matrix stays where it lies; recurrences over intervals; and nests that only look
// so.
// ARGS: 331
// ARGS: 9
#include <stdio.h>
#include <stdlib.h>

enum { SIDES = 3, SPAN = 75 };

static void fill(int n, double (*a)[n]) {
#pragma hpf independent
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            a[i][j] = i == j ? 2.5 : 1.0 / (n + (i * 3 + j * 5) % 11);
}

static void show(const char *name, int count, const double *x) {
    double sum = 0;
    for (int k = 0; k < count; k++)
        sum += x[k] * (1 + k % 13);
    printf("%s %a\n", name, sum);
}

static void forward(int n, double (*l)[n], double *x, const double *b) {
    for (int i = 0; i < n; i++) {
        const double *row = l[i];
        double rest = b[i];
        for (int j = 0; j < i; j++)
            rest -= row[j] * x[j];
        x[i] = rest / row[i];
    }
}

static void in_place(int n, const double *l, double *x) {
    for (int i = 1; i <= n; i++)
        for (int j = 1; j < i; j++)
            x[i - 1] = x[i - 1] - l[(i - 1) * n + j - 1] * x[j - 1];
}

static void backward(int n, double (*u)[n], double *x) {
    for (int i = n - 1; i >= 0; i--) {
        for (int j = n - 1; j > i; j--)
            x[i] -= u[i][j] * x[j];
        x[i] /= u[i][i];
    }
}

// Its first term needs the row before.
static void backward_in_turn(int n, double (*u)[n], double *x) {
    for (int i = n - 1; i >= 0; i--) {
        if (i % 17 == 3)
            continue;
        double rest = x[i];
        for (int j = i + 1; j < n; j++)
            rest -= u[i][j] * x[j];
        x[i] = rest / u[i][i];
    }
}

static void several_sides(int n, double **l, double (*x)[SIDES]) {
    for (int i = 0; i < n; i++) {
        const double scale = l[i][i];
        for (int j = 0; j < i; j++)
            for (int s = 0; s < SIDES; s++)
                x[i][s] -= l[i][j] * x[j][s] / scale;
    }
}

static void sides_in_turn(int n, double (*l)[n], double (*x)[n]) {
    for (int s = 1; s < SIDES; s++)
        for (int i = 0; i < n; i++) {
            double sum = x[s - 1][n - 1 - i];
#pragma hpf independent reduction(sum)
            for (int j = 0; j < i; j++)
                sum += (int)(l[i][j] * n * x[s][j]) % 5;
            x[s][i] = sum;
        }
}

// The rows after its own still have their old values.
static void relax(int n, double (*a)[n], double *x) {
    for (int i = 0; i < n; i++) {
        double rest = 1;
        for (int j = 0; j < n; j++)
            rest -= j == i ? 0 : a[i][j] * x[j];
        x[i] = rest / a[i][i];
    }
}

static int cost[SPAN][SPAN];
static double weight[SPAN][SPAN];
#pragma hpf distribute cost[block][*], weight[cyclic][*]

static int larger(int a, int b) { return a > b ? a : b; }

static void intervals(int n) {
    for (int i = n - 2; i >= 0; i--)
        for (int j = i + 1; j < n; j++) {
            cost[i][j] = 1 << 30;
            for (int k = i; k < j; k++) {
                const int offer = cost[i][k] + cost[k + 1][j] + (i * 7 + k * 3 + j) % 23;
                if (offer < cost[i][j])
                    cost[i][j] = offer;
            }
        }
    for (int i = n - 2; i >= 0; i--)
        for (int j = i + 1; j < n; j++) {
            int best = cost[i + 1][j] % 5 - 900;
            for (int k = i + 1; k < j; k++)
                best = larger(best, (cost[i][k] - cost[k][j]) % 1000);
            cost[i][j] = best + j % 3;
        }
    // This sum must keep its order.
    for (int i = n - 2; i >= 0; i--)
        for (int j = i + 1; j < n; j++) {
            weight[i][j] = cost[i][j] / 3.0;
            for (int k = i + 1; k < j; k++)
                weight[i][j] += (weight[i][k] - weight[k][j]) / 97;
        }
    show("intervals", SPAN * SPAN, weight[0]);
}

static void solve_all(int n, double (*a)[n], double *x, double *plain) {
    for (int i = 0; i < n + 1; i++)
        plain[i] = plain[n + 1 + i] = 1 + i % 7;
    fill(n, a);
    forward(n, a, x, plain);
    show("forward", n, x);
    in_place(n, a[0], x);
    backward(n, a, x);
    backward_in_turn(n, a, x);
    forward(n, a, x, x);
    show("mapped", n, x);
    forward(n, a, plain, plain + n + 1);
    in_place(n, a[0], plain);
    backward_in_turn(n, a, plain);
    forward(n, a, plain + 1, plain);
    show("plain", n + 1, plain);
    relax(n, a, x);
    forward(n, a, a[n - 1], x);
    show("into the matrix", n, a[n - 1]);
}

int main(int argc, char **argv) {
    const int n = argc > 1 ? atoi(argv[1]) : 100;
    double(*a)[n] = malloc(n * sizeof *a), (*b)[n] = malloc(n * sizeof *b), (*c)[n] = malloc(n * sizeof *c);
    double(*d)[n] = malloc(n * sizeof *d), *x = malloc(n * sizeof *x);
#pragma hpf distribute a[block][*], b[cyclic][*], c[cyclic(20)][*], d[*][block], x[block]
    double *plain = malloc(2 * (n + 1) * sizeof *plain), (*sides)[SIDES] = malloc(n * sizeof *sides);
    solve_all(n, a, x, plain);
    solve_all(n, b, x, plain);
    solve_all(n, c, x, plain);
    solve_all(n, d, x, plain);

    sides_in_turn(n, b, d);
    show("sides in turn", SIDES * n, d[0]);

    double **rows = malloc(n * sizeof *rows);
#pragma hpf distribute rows[cyclic(2)][*]
    for (int i = 0; i < n; i++)
        rows[i] = malloc(n * sizeof **rows);
#pragma hpf independent
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            rows[i][j] = 1.0 / (1 + abs(i - j) * n);
    for (int k = 0; k < n * SIDES; k++)
        sides[k / SIDES][k % SIDES] = k % 5;
    several_sides(n, rows, sides);
    show("sides", n * SIDES, sides[0]);
    intervals(n < SPAN ? n : SPAN);
    return 0;
}
