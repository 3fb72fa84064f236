/* The heat equation by alternating directions (Peaceman-Rachford), with no directive on any loop.
 *
 * Each half step solves a tridiagonal system along every row, or along every column. The rows lie in blocks,
 * so the first is local, and the second is a recurrence across the processors, which runs as a pipeline.
 * Compile with -Rhpf to see what becomes of each loop.
 *
 *     adi [POINTS [STEPS]]
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const double pi = 3.14159265358979323846, r = 0.7; /* half the time step, over the squared spacing */

/* Thomas's algorithm has the same pivots for every row and column. These are their reciprocals. */
static void factor(int n, double pivot[n]) {
    pivot[0] = 0;
    for (int k = 1; k < n; k++)
        pivot[k] = 1 / (1 + 2 * r - r * r * pivot[k - 1]);
}

static void along_rows(int n, const double pivot[n], double u[n][n], double half[n][n]) {
    for (int i = 1; i < n - 1; i++) {
        for (int j = 1; j < n - 1; j++)
            half[i][j] =
                pivot[j] * (u[i][j] + r * (u[i - 1][j] - 2 * u[i][j] + u[i + 1][j] + half[i][j - 1]));
        for (int j = n - 2; j > 0; j--)
            half[i][j] += r * pivot[j] * half[i][j + 1];
    }
}

static void along_columns(int n, const double pivot[n], double half[n][n], double u[n][n]) {
    for (int j = 1; j < n - 1; j++) {
        for (int i = 1; i < n - 1; i++)
            u[i][j] = pivot[i] *
                      (half[i][j] + r * (half[i][j - 1] - 2 * half[i][j] + half[i][j + 1] + u[i - 1][j]));
        for (int i = n - 2; i > 0; i--)
            u[i][j] += r * pivot[i] * u[i + 1][j];
    }
}

int main(int argc, char **argv) {
    const int n = argc > 1 ? atoi(argv[1]) : 400, steps = argc > 2 ? atoi(argv[2]) : 20;
    if (n < 3 || steps < 0) {
        fprintf(stderr, "usage: adi [POINTS [STEPS]]\n");
        return 2;
    }
    double(*u)[n] = calloc(n, sizeof *u), (*half)[n] = calloc(n, sizeof *half);
#pragma hpf distribute u[block][*], half[block][*]
    double *pivot = calloc(n, sizeof *pivot), *wave = calloc(n, sizeof *wave);
    if (!u || !half || !pivot || !wave) {
        perror("adi");
        exit(1);
    }

    /* A product of sines keeps its shape, and shrinks by a known factor in each half step. */
    const double angle = 5 * pi / (n - 1), damping = 2 * r * (1 - cos(angle));
    for (int k = 1; k < n - 1; k++)
        wave[k] = sin(k * angle);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            u[i][j] = wave[i] * wave[j];

    factor(n, pivot);
    for (int step = 0; step < steps; step++) {
        along_rows(n, pivot, u, half);
        along_columns(n, pivot, half, u);
    }

    const double left = pow((1 - damping) / (1 + damping), 2 * steps);
    double error = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            error = fmax(error, fabs(u[i][j] - left * wave[i] * wave[j]));
    const int right = error < 1e-10 && isfinite(u[n / 2][n / 2]);
    free(u);
    free(half);
    free(pivot);
    free(wave);
    printf("ADI on %d x %d points, %d steps: %s\n", n, n, steps, right ? "right" : "WRONG");
    return !right;
}
