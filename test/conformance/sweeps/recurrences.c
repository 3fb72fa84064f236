// Recurrences inside and around independent loops, as ADI has them, keep all bits.
// ARGS: 23 37 0
// ARGS: 3 4 0
// ARGS: 45 70 1000
#include "sweeps.h"

static void along_columns(double x[n][m], double c[n][m], double d[n][m]) {
    int i, j;
#pragma hpf independent
    for (j = 0; j < m; j++) {
        const double scale = 2.5 + j % 3;
        c[0][j] = d[0][j] / scale;
        for (i = 1; i < n; i++) {
            const double pivot = scale + 2 - d[i][j] * c[i - 1][j];
            c[i][j] = d[i][j] / pivot;
            x[i][j] = (x[i][j] + d[i][j] * x[i - 1][j]) / pivot;
        }
        x[n - 1][j] *= 0.5;
        for (i = n - 2; i >= 0; i--)
            x[i][j] += c[i][j] * x[i + 1][j];
    }
}

static void along_rows(double x[n][m], double d[n][m]) {
    for (int i = 0; i < n; i++) {
        x[i][0] += 1;
        for (int j = 1; j < m; j++)
            x[i][j] = (x[i][j] + x[i][j - 1]) / (2 + d[i][j]);
        for (int j = m - 2; j >= 0; j--)
            x[i][j] += 0.25 * x[i][j + 1];
    }
}

static void row_by_row(double x[n][m], double d[n][m]) {
    for (int i = n - 2; i >= 0; i--) {
#pragma hpf independent
        for (int j = 0; j < m; j++)
            x[i][j] += 0.1 * d[i][j] * x[i + 1][j];
    }
}

// A scalar leads from one statement to the next, so the body stays whole.
static void unsplit(double x[n][m]) {
#pragma hpf independent
    for (int j = 0; j < m; j++) {
        double first = x[0][j];
        x[0][j] = 1;
        for (int i = 1; i < n; i++)
            x[i][j] = 0.5 * x[i - 1][j] + first;
    }
}

// The second pass would not find the index where the first did.
static int resumed(double x[n][m], int j) {
    for (; j < m; j++) {
        x[0][j] += 1;
        for (int i = 1; i < n; i++)
            x[i][j] += 0.5 * x[i - 1][j];
    }
    return j;
}

// Each process reads ahead, and nothing from behind but the sum.
static double reading_ahead(double x[n][m]) {
    double sum = 0;
    for (int i = 0; i < n - 1; i++)
        for (int j = 0; j < m; j++)
            sum += x[i][j] += 0.25 * x[i + 1][j];
    return sum;
}

static void run(double x[n][m], double c[n][m], double d[n][m]) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            x[i][j] = noise(i, j);
            d[i][j] = noise(j, i);
        }
    for (int step = 0; step < 2; step++) {
        along_columns(x, c, d);
        along_rows(x, d);
        row_by_row(x, d);
        show("x", x, n * sizeof *x);
    }
    unsplit(x);
    printf("%d\n", resumed(x, 1));
    printf("%a\n", reading_ahead(x));
    show("x", x, n * sizeof *x);
    show("c", c, n * sizeof *c);
}

int main(int argc, char **argv) {
    read_arguments(argc, argv);
    double rows[3][n][m], x[n][m], c[n][m], d[n][m], y[n][m], e[n][m], f[n][m];
#pragma hpf distribute x[block][*], c[block][*], d[block][*], y[block][block], e[block][block], f[*][block]
#pragma hpf distribute rows[*][block][*]
    run(x, c, d);
    run(y, e, f);
    run(f, c, x);
    run(rows[0], rows[1], rows[2]);
    return 0;
}
