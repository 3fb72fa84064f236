// The directives stand where OpenMP's `for` stood: on short inner loops that pass a line through a shared
// scratch vector.
#include <stdio.h>

enum { N = 40, STEPS = 3000 };
static double density[N][N][N], weight[N][N][N], line[N];
#pragma hpf distribute density[block][*][*], weight[block][*][*]

int main(void) {
    int i, j, k;
#pragma hpf independent
    for (i = 0; i < N; i++)
        for (j = 0; j < N; j++)
            for (k = 0; k < N; k++)
                density[i][j][k] = 1 + (i * 7 + j * 5 + k * 3) % 19;
    for (int step = 0; step < STEPS; step++)
        for (i = 0; i < N; i++)
            for (k = 0; k < N; k++) {
#pragma hpf independent
                for (j = 0; j < N; j++)
                    line[j] = 1 / density[i][j][k];
#pragma hpf independent
                for (j = 1; j < N - 1; j++)
                    weight[i][j][k] = 0.5 * weight[i][j][k] + line[j - 1] - line[j + 1];
            }
    double sum = 0;
    for (i = 0; i < N; i++)
        for (j = 0; j < N; j++)
            for (k = 0; k < N; k++)
                sum += weight[i][j][k] * (1 + (i * 3 + j * 2 + k) % 13);
    printf("checksum %.6f\n", sum);
    return 0;
}
