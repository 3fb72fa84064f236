// Temporaries at file scope, as in a translated common block, in a nest whose second half needs the
// neighbors' results of the first.
#include <stdio.h>

enum { N = 96, M = 64, STEPS = 60 };
static double u[N][M][M], flux[N][M][M], change[N][M][M];
#pragma hpf distribute u[block][*][*], flux[block][*][*], change[block][*][*]
static double tmp1, tmp2;

static void differences(void) {
#pragma hpf independent
    for (int j = 0; j < M; j++)
        for (int k = 0; k < M; k++) {
            for (int i = 0; i < N; i++) {
                tmp1 = 1 / (1 + u[i][j][k]);
                tmp2 = tmp1 * tmp1;
                flux[i][j][k] = tmp1 + tmp2;
            }
            for (int i = 1; i < N - 1; i++) {
                tmp1 = flux[i - 1][j][k] + flux[i + 1][j][k];
                change[i][j][k] = 2 * flux[i][j][k] - tmp1;
            }
        }
}

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++)
            for (int k = 0; k < M; k++)
                u[i][j][k] = (i * 5 + j * 3 + k) % 17 / 17.0;
    for (int step = 0; step < STEPS; step++) {
        differences();
#pragma hpf independent
        for (int i = 1; i < N - 1; i++)
            for (int j = 0; j < M; j++)
                for (int k = 0; k < M; k++) {
                    tmp2 = 0.1 * change[i][j][k];
                    u[i][j][k] += tmp2;
                }
    }
    double sum = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++)
            sum += u[i][j][(i + j) % M] * (1 + (i * M + j) % 13);
    printf("checksum %.6f\n", sum);
    return 0;
}
