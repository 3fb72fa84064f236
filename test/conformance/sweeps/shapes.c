// Sweeps over flat arrays, row pointers, structs, vectors and three dimensions keep all bits.
// ARGS: 29 41 0
// ARGS: 4 5 0
// ARGS: 70 90 1000
#include "sweeps.h"

struct grid {
    int rows, cols;
    double *u;
#pragma hpf shape u[rows][cols]
#pragma hpf distribute u[block][*]
};

static void flat(void) {
    struct grid whole = {n, m, NULL}, *g = &whole;
    g->u = malloc(sizeof(double) * n * m);
    for (int i = 0; i < g->rows; i++)
        for (int j = 0; j < g->cols; j++)
            g->u[i * g->cols + j] = noise(i, j);
    for (size_t i = 1; i < (size_t)g->rows - 1; i++)
        for (int j = 1; j < g->cols - 1; j++) {
            size_t k = i * g->cols + j;
            g->u[k] = 0.3 * (g->u[k - 1] + g->u[k + 1] + g->u[k - g->cols] + g->u[k + g->cols]);
        }
    // The end of one row leads to the start of the next, which no pipeline allows.
    for (int i = 1; i < n; i++)
        for (int j = 0; j < m; j++)
            g->u[i * m + j] += 0.5 * g->u[i * m + j - 1];
    show("flat", g->u, sizeof(double) * n * m);
    free(g->u);
}

static void longest_subsequence(void) {
    int **length = malloc((n + 1) * sizeof *length);
#pragma hpf shape length[n + 1][m + 1]
#pragma hpf distribute length[block][*]
    char one[n], other[m];
    for (int i = 0; i <= n; i++)
        length[i] = calloc(m + 1, sizeof **length);
    for (int i = 0; i < n; i++)
        one[i] = (char)(i * i % 5);
    for (int j = 0; j < m; j++)
        other[j] = (char)(j * 7 % 11 % 5);
    for (int round = 0; round < 2; round++) {
        for (int i = 1; i <= n; i++)
            for (int j = 1; j <= m; j++)
                length[i][j] = one[i - 1] == other[j - 1]            ? length[i - 1][j - 1] + 1
                               : length[i - 1][j] > length[i][j - 1] ? length[i - 1][j]
                                                                     : length[i][j - 1];
        show("subsequence", length[n], (m + 1) * sizeof **length);
        int *kept = length[0];
        length[0] = length[n];
        length[n] = kept;
    }
    for (int i = 0; i <= n; i++)
        free(length[i]);
    free(length);
}

static void members(void) {
    struct cell {
        float value, fixed;
    } cells[n][m];
#pragma hpf distribute cells[block][block]
    for (unsigned i = 0; i < (unsigned)n; i++)
        for (unsigned j = 0; j < (unsigned)m; j++)
            cells[i][j] = (struct cell){(float)noise(i, j), (float)noise(j, i)};
    for (unsigned i = 1; i < (unsigned)n - 1; i++)
        for (unsigned j = 1; j < (unsigned)m - 1; j++)
            cells[i][j].value =
                0.4f * (cells[i - 1][j].value + cells[i][j - 1].value) + cells[i + 1][j - 1].fixed;
    show("members", cells, sizeof cells);
}

static void vectors(void) {
    const int size = n * m;
    double x[size], y[size + 3];
#pragma hpf distribute x[block], y[cyclic]
    for (int i = 0; i < size; i++)
        x[i] = y[i] = noise(i % 1000, 3);
    for (int i = 2; i < size - 1; i++)
        x[i] = 0.3 * (x[i - 2] + x[i - 1] + x[i + 1]);
    for (int i = size - 2; i >= 0; i--)
        y[i] = 0.5 * y[i + 1] + x[i];
    show("x", x, sizeof x);
    show("y", y, size * sizeof *y);
}

static void cube(double a[n][m][19]) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            for (int k = 0; k < 19; k++)
                a[i][j][k] = noise(i + k, j);
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < m - 1; j++)
            for (int k = 1; k < 18; k++)
                a[i][j][k] = (a[i - 1][j][k] + a[i + 1][j][k] + a[i][j - 1][k] + a[i][j + 1][k] +
                              a[i][j][k - 1] + a[i][j][k + 1]) /
                             6;
    for (int i = n - 2; i >= 0; i--)
        for (int j = 1; j < m - 1; j++)
            for (int k = 17; k > 0; k--)
                a[i][j][k] = 0.3 * (a[i + 1][j + 1][k - 1] + a[i][j - 1][k - 1] + a[i][j][k + 1]);
    show("cube", a, n * sizeof *a);
}

int main(int argc, char **argv) {
    read_arguments(argc, argv);
    flat();
    longest_subsequence();
    members();
    vectors();
    double(*slabs)[m][19] = malloc(n * sizeof *slabs), (*pencils)[m][19] = malloc(n * sizeof *pencils);
    double(*crosswise)[m][19] = malloc(n * sizeof *crosswise);
#pragma hpf distribute slabs[block][*][*], pencils[block][block][*], crosswise[*][block][block]
    cube(slabs);
    cube(pencils);
    cube(crosswise);
    free(slabs);
    free(pencils);
    free(crosswise);
    return 0;
}
