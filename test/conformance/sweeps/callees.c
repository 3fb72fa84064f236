// Recurrences and independent nests whose steps are calls, and calls that only seem to be such steps.
// ARGS: 23 19 0
// ARGS: 4 3 0
#include "sweeps.h"

enum { B = 3, ROWS = 17, COLUMNS = 9 };
static double block[ROWS][COLUMNS][2][B][B], vector[ROWS][COLUMNS][B];
#pragma hpf distribute block[block][*][*][*][*], vector[block][block][*]

static void advance(const double *before, double *now) {
    for (int c = 0; c < B; c++)
        now[c] = (now[c] + before[B - 1 - c]) / (2 + before[c]);
}

static void eliminate(double before[B][B], double now[B][B]);

static void blocks(void) {
    for (int i = 1; i < ROWS; i++)
#pragma hpf independent
        for (int j = 0; j < COLUMNS; j++)
            eliminate(block[i - 1][j][1], block[i][j][1]);
    for (int i = ROWS - 2; i >= 0; i--)
        for (int j = 1; j < COLUMNS; j++) {
            advance(vector[i + 1][j], vector[i][j]);
            advance(&vector[i][j - 1][0], &vector[i][j][0]);
        }
}

static void eliminate(double before[B][B], double now[B][B]) {
    for (int r = 0; r < B; r++) {
        double *row = now[r];
        advance(before[r], row);
    }
}

static void relax(int width, double u[][width], int i, int j) {
    u[i][j] = (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) / 4.5;
}

static void stencil(double u[n][m]) {
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < m - 1; j++)
            relax(m, u, i, j);
}

static void flat(double *w) {
    for (int i = 1; i < n; i++)
        for (int j = 0; j < m; j++)
            advance(&w[((i - 1) * m + j) * B], w + (i * m + j) * B);
}

static void blend(const double *from, double *to, int count) {
    for (int k = 0; k < count; k++)
        *to++ += *from++ / 3;
}

static void rows(double **t, double u[n][m]) {
    for (int i = 1; i < n; i++)
        blend(t[i - 1], t[i], m);
    for (int i = n - 1; i > 0; i--)
        memcpy(u[i], u[i - 1], m * sizeof **u);
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void sorted(double *key, int length) {
    for (int r = 0; r < n; r++) {
        for (int k = 0; k < m; k++)
            key[r * m + k] = noise(k, r + k);
        qsort(&key[r * m], r < n - 1 ? m : 1, sizeof *key, by_value);
    }
    // The stretches overlap if they are longer than a row.
    for (int r = 0; r < n - 1; r++)
        qsort(&key[r * m], length, sizeof *key, by_value);
}

static double last(const double *row, int count) { return row[count - 1]; }

static void halve_above(double *cell) { cell[0] += vector[0][0][0] / 2; }

struct context {
    double *values;
};

static double before(void *context, int i) { return ((struct context *)context)->values[i - 1]; }

static void misses(double u[n][m], double *key, void *context) {
    // Two rows' worth of elements lead into the next row.
    for (int i = 0; i < n - 1; i++)
        u[i][m - 1] += last(u[i], 2 * m);
    for (int i = 0; i < n - 1; i++)
        blend(u[0], &u[i][1], m);
    for (int i = 0; i < ROWS; i++)
        halve_above(vector[i][0]);
    for (int i = 1; i < n * m; i++)
        key[i] += before(context, i) / 2;
}

int main(int argc, char **argv) {
    read_arguments(argc, argv);
    double(*u)[m] = malloc(n * sizeof *u), (*v)[m] = malloc(n * sizeof *v);
    double *w = malloc(n * m * B * sizeof *w), *key = malloc(n * m * sizeof *key);
    double **t = malloc(n * sizeof *t);
#pragma hpf shape w[n][m][B]
#pragma hpf distribute u[block][*], v[cyclic][block], w[block][*][*], key[block], t[block][*]
    for (int i = 0; i < n; i++)
        t[i] = malloc(m * sizeof **t);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            u[i][j] = v[i][j] = t[i][j] = noise(i, j);
            for (int c = 0; c < B; c++)
                w[(i * m + j) * B + c] = noise(i + c, j);
        }
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            for (int c = 0; c < B * B; c++) {
                block[i][j][1][c / B][c % B] = noise(i + c, j);
                vector[i][j][c % B] = noise(j, i + c);
            }
    for (int step = 0; step < 2; step++) {
        blocks();
        stencil(u);
        stencil(v);
        flat(w);
        rows(t, u);
        sorted(key, m + step * 2);
        misses(u, key, &(struct context){key});
    }
    show("block", block, sizeof block);
    show("vector", vector, sizeof vector);
    show("u", u, n * sizeof *u);
    show("v", v, n * sizeof *v);
    show("w", w, n * m * B * sizeof *w);
    show("key", key, n * m * sizeof *key);
    for (int i = 0; i < n; i++) {
        show("t", t[i], m * sizeof **t);
        free(t[i]);
    }
    free(u), free(v), free(w), free(key), free(t);
    return 0;
}
