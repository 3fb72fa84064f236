// A recurrence along the distributed dimension whose step is a function on the vectors of two neighboring
// cells.
#include <stdio.h>

enum { N = 64, M = 1024, B = 6, STEPS = 250 };
static double w[N][M][B];
#pragma hpf distribute w[block][*][*]

static void advance(const double *before, double *now) {
    for (int c = 0; c < B; c++)
        now[c] = (now[c] + 0.5 * before[c] + 0.25 * before[B - 1 - c] + 1) / (2 + before[c] * before[c]);
    for (int c = 1; c < B; c++)
        now[c] = now[c] / (1 + now[c - 1]) + 0.125;
}

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++)
            for (int c = 0; c < B; c++)
                w[i][j][c] = (i * 5 + j * 3 + c) % 17 / 17.0;
    for (int step = 0; step < STEPS; step++)
        for (int i = 1; i < N; i++) {
#pragma hpf independent
            for (int j = 0; j < M; j++)
                advance(w[i - 1][j], w[i][j]);
        }
    double sum = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++)
            sum += w[i][j][(i + j) % B] * (1 + (i * M + j) % 13);
    printf("checksum %.6f\n", sum);
    return 0;
}
