// Nests whose statements have different homes are split, unless something private joins them.
// ARGS: 23 37 0
// ARGS: 3 3 0
#include "sweeps.h"

static void fluxes(double u[n][m], double f[n][m], const double *weight) {
    int i, j, before;
    double scale;
#pragma hpf independent
    for (i = 0; i < n; i++) {
        scale = weight[i] / 4;
        if (i % 2)
            scale = -scale;
        for (j = 0; j < m - 1; j++)
            f[i][j] = scale * (u[i][j + 1] - u[i][j]);
        u[i][0] += scale;
        scale *= 2;
        for (j = 1; j < m - 1; j++) {
            before = j - 1;
            u[i][j] += f[i][j] - scale * f[i][before];
        }
    }
}

static long in_depth(double c[n][3][m], double d[n][3][m]) {
    long negative = 0;
#pragma hpf independent reduction(negative)
    for (int i = 0; i < n; i++)
        for (int k = 0; k < 3; k++) {
            const double shift = i + k / 4.0;
            for (int j = 0; j < m; j++)
                d[i][k][j] = noise(i + k, j) * c[i][k][j] - 0.5 + shift / 99;
            for (int j = 1; j < m - 1; j++) {
                c[i][k][j] += d[i][k][j - 1] - d[i][k][j + 1];
                negative += c[i][k][j] < 0.5;
            }
        }
    return negative;
}

static void walls(double u[n][m]) {
    for (int i = 0; i < n; i++) {
        const double kept = u[i][0];
        u[i][0] = u[i][m - 2];
        u[i][m - 1] = u[i][1] + kept;
    }
    for (int i = 0; i < n; i++) {
        u[i][0] += u[i][m - 2];
        u[i][m - 1] -= u[i][0];
    }
}

static void mirror(double g[n][n]) {
#pragma hpf independent
    for (int p = 0; p < n; p++)
        for (int q = p; q < n; q++) {
            g[p][q] = 0;
            for (int s = 0; s < 40; s++)
                g[p][q] += noise(s, p) * noise(s, q);
            g[q][p] = g[p][q];
        }
}

static int joined(double u[n][m], double f[n][m]) {
    int j = -1;
#pragma hpf independent
    for (int i = 0; i < n; i++) {
        double last = 0, row[m];
        for (int k = 0; k < m; k++)
            last = f[i][k] = u[i][k] + last / 2;
        for (int k = 0; k < m; k++)
            row[k] = u[i][k] += last;
        for (int k = 0; k < m; k++)
            f[i][k] += row[m - 1 - k];
    }
#pragma hpf independent
    for (int i = 0; i < n; i++) {
        for (j = 0; j < m; j++)
            f[i][j] += u[i][j];
        if (i % 3 == 0)
            continue;
        for (j = 1; j < m - 1; j++)
            u[i][j] += f[i][j - 1];
    }
    return j;
}

// The starts of these loops read what an earlier statement changes.
static void starts(double u[n][m], double f[n][m]) {
    f[2][0] = 2;
#pragma hpf independent
    for (int i = (int)f[2][0]; i < n; i++) {
        for (int j = 0; j < m; j++)
            f[i][j] = 4;
        for (int j = 1; j < m; j++)
            u[i][j] += f[i][j - 1];
    }
#pragma hpf independent
    for (int i = 0; i < n; i++) {
        int first[1];
        first[0] = 1 + i % 3;
        for (int j = 0; j < m; j++)
            f[i][j] += j;
        for (int j = first[0]; j < m; j++)
            u[i][j] += f[i][j - 1];
    }
}

int main(int argc, char **argv) {
    read_arguments(argc, argv);
    double(*u)[m] = malloc(n * sizeof *u), (*f)[m] = calloc(n, sizeof *f), (*g)[n] = malloc(n * sizeof *g);
    double(*c)[3][m] = malloc(n * sizeof *c), (*d)[3][m] = malloc(n * sizeof *d);
#pragma hpf distribute u[*][block], f[*][block], g[block][*], c[block][*][block], d[block][*][block]
    double *weight = malloc(n * sizeof *weight);
    for (int i = 0; i < n; i++) {
        weight[i] = noise(i, 1);
        for (int j = 0; j < m; j++)
            u[i][j] = c[i][0][j] = c[i][1][j] = c[i][2][j] = noise(i, j);
    }
    fluxes(u, f, weight);
    fluxes(u, u, weight);
    printf("%ld\n", in_depth(c, d));
    walls(u);
    mirror(g);
    printf("%d\n", joined(u, f));
    starts(u, f);
    show("u", u, n * sizeof *u);
    show("f", f, n * sizeof *f);
    show("g", g, n * sizeof *g);
    show("c", c, n * sizeof *c);
    free(u), free(f), free(g), free(c), free(d), free(weight);
    return 0;
}
