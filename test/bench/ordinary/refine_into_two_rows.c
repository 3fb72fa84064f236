// Prolongation: an iteration over the coarse grid updates the even and the odd row and column of the fine
// one.
#include <stdio.h>

enum { C = 258, F = 2 * C - 2, STEPS = 1600 };
static double coarse[C][C], fine[F][F];
#pragma hpf distribute coarse[block][*], fine[block][*]

static void refine(int n, double from[][C], double to[][F]) {
#pragma hpf independent
    for (int i = 0; i < n - 1; i++)
        for (int j = 0; j < n - 1; j++) {
            to[2 * i][2 * j] += from[i][j];
            to[2 * i][2 * j + 1] += 0.5 * (from[i][j] + from[i][j + 1]);
            to[2 * i + 1][2 * j] += 0.5 * (from[i][j] + from[i + 1][j]);
            to[2 * i + 1][2 * j + 1] +=
                0.25 * (from[i][j] + from[i][j + 1] + from[i + 1][j] + from[i + 1][j + 1]);
        }
}

static void refine_by_rows(int n, double from[][C], double to[][F]) {
#pragma hpf independent
    for (int i = 0; i < n - 1; i++) {
        for (int j = 0; j < n - 1; j++) {
            to[2 * i][2 * j] += from[i][j];
            to[2 * i][2 * j + 1] += 0.5 * (from[i][j] + from[i][j + 1]);
        }
        for (int j = 0; j < n - 1; j++) {
            to[2 * i + 1][2 * j] += 0.5 * (from[i][j] + from[i + 1][j]);
            to[2 * i + 1][2 * j + 1] +=
                0.25 * (from[i][j] + from[i][j + 1] + from[i + 1][j] + from[i + 1][j + 1]);
        }
    }
}

int main(void) {
#pragma hpf independent
    for (int i = 0; i < C; i++)
        for (int j = 0; j < C; j++)
            coarse[i][j] = (i * 7 + j * 5) % 16;
    for (int step = 0; step < STEPS; step++) {
        refine(C, coarse, fine);
        refine_by_rows(C, coarse, fine);
    }
    double sum = 0;
    for (int i = 0; i < F; i++)
        for (int j = 0; j < F; j++)
            sum += fine[i][j] * (1 + (i * 3 + j) % 13);
    printf("checksum %.2f\n", sum);
    return 0;
}
