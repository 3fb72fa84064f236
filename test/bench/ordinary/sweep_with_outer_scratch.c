// A wavefront that solves a small system in each cell, in a scratch array declared at the top of the
// function.
#include <stdio.h>

enum { N = 400, B = 3, STEPS = 150 };
static double g[N][N][B], diagonal[N][N][B];
#pragma hpf distribute g[block][*][*], diagonal[block][*][*]

static void relax(void) {
    int i, j, c;
    double pivot[B];
    for (i = 1; i < N; i++)
        for (j = 1; j < N; j++) {
            for (c = 0; c < B; c++)
                g[i][j][c] += 0.25 * g[i - 1][j][c] + 0.5 * g[i][j - 1][c] + 0.1;
            for (c = 0; c < B; c++)
                pivot[c] = diagonal[i][j][c];
            pivot[1] -= 0.5 / pivot[0];
            pivot[2] -= 0.5 / pivot[1];
            g[i][j][0] = g[i][j][0] / pivot[0];
            g[i][j][1] = (g[i][j][1] - 0.1 * g[i][j][0]) / pivot[1];
            g[i][j][2] = (g[i][j][2] - 0.1 * g[i][j][1]) / pivot[2];
        }
}

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int c = 0; c < B; c++) {
                g[i][j][c] = (i * 5 + j * 3 + c) % 17 / 17.0;
                diagonal[i][j][c] = 3 + (i + 2 * j + c) % 5;
            }
    for (int step = 0; step < STEPS; step++)
        relax();
    double sum = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            sum += g[i][j][(i + j) % B] * (1 + (i * N + j) % 13);
    printf("checksum %.6f\n", sum);
    return 0;
}
