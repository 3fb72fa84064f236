// Eliminations that update the rows ahead of them, also where a process has fewer rows than that, or no trip.
// ARGS: 23 37 0
// ARGS: 7 9 0
// ARGS: 5 4 0
// ARGS: 3 2 0
#include "sweeps.h"

static void banded(double band[3][n][m], double x[n][m]) {
    for (int i = 0; i < n - 2; i++)
        for (int j = 0; j < m; j++) {
            const double pivot = 1 / (2 + band[0][i][j]);
            x[i][j] *= pivot;
            band[0][i + 1][j] += band[1][i + 1][j] * pivot;
            band[1][i + 2][j] += band[2][i + 2][j] * pivot;
            x[i + 1][j] += band[1][i + 1][j] * x[i][j];
            if (x[i][j] > 0.2)
                x[i + 2][j] -= band[2][i + 2][j] * x[i][j] / 4;
        }
}

static void falling(double x[n][m], double y[n][m]) {
    for (int j = 0; j < m; j++)
        for (int i = n - 2; i >= 2; i--) {
            x[i - 2][j] += x[i + 1][j] / 3;
            y[i - 1][j] = x[i][j];
            x[i][j] /= 2;
        }
}

static void near_misses(double x[n][m]) {
    for (int i = 0; i < n - 1; i++)
        for (int j = 1; j < m - 1; j++) {
            x[i][j] += x[i][j - 1] / 5;
            x[i + 1][j + 1] += x[i][j] / 7;
            x[i + 1][j - 1] -= x[i][j] / 9;
        }
}

int main(int argc, char **argv) {
    read_arguments(argc, argv);
    double(*band)[n][m] = malloc(3 * sizeof *band), (*x)[m] = malloc(n * sizeof *x),
    (*y)[m] = calloc(n, sizeof *y);
    double(*p)[m] = malloc(n * sizeof *p), (*q)[m] = calloc(n, sizeof *q);
#pragma hpf distribute band[*][block][*], x[block][*], y[block][*], p[block][block], q[block][block]
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            x[i][j] = p[i][j] = noise(i, j);
            for (int k = 0; k < 3; k++)
                band[k][i][j] = noise(i + k, j + 1);
        }
    for (int round = 0; round < 2; round++) {
        banded(band, x);
        falling(x, y);
        falling(p, q);
        near_misses(x);
    }
    show("band", band, 3 * sizeof *band);
    show("x", x, n * sizeof *x);
    show("y", y, n * sizeof *y);
    show("p", p, n * sizeof *p);
    show("q", q, n * sizeof *q);
    free(band), free(x), free(y), free(p), free(q);
    return 0;
}
