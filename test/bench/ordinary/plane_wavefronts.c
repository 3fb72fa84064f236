// A symmetric Gauss-Seidel step on a grid of small vectors, plane by plane: a function prepares a plane's
// coefficients, and another runs a wavefront over it, forwards and then backwards.
#include <stdio.h>

enum { N = 40, B = 5, STEPS = 120 };
static double v[N][N][N][B], left[N][N][B][B], above[N][N][B][B];
#pragma hpf distribute v[block][*][*][*], left[block][*][*][*], above[block][*][*][*]

static void prepare(int k) {
#pragma hpf independent
    for (int i = 1; i < N - 1; i++)
        for (int j = 1; j < N - 1; j++)
            for (int r = 0; r < B; r++)
                for (int c = 0; c < B; c++) {
                    left[i][j][r][c] = 0.2 / (2 + v[i][j][k][c] + r);
                    above[i][j][r][c] = 0.1 / (1 + v[i][j][k][r] + c);
                }
}

static void forwards(int k) {
    for (int i = 1; i < N - 1; i++)
        for (int j = 1; j < N - 1; j++)
            for (int r = 0; r < B; r++) {
                double sum = v[i][j][k - 1][r];
                for (int c = 0; c < B; c++)
                    sum += left[i][j][r][c] * v[i][j - 1][k][c] + above[i][j][r][c] * v[i - 1][j][k][c];
                v[i][j][k][r] = (v[i][j][k][r] + sum) / (2 + sum);
            }
}

static void backwards(int k) {
    for (int i = N - 2; i > 0; i--)
        for (int j = N - 2; j > 0; j--)
            for (int r = 0; r < B; r++) {
                double sum = v[i][j][k + 1][r];
                for (int c = 0; c < B; c++)
                    sum += left[i][j][r][c] * v[i][j + 1][k][c] + above[i][j][r][c] * v[i + 1][j][k][c];
                v[i][j][k][r] = (v[i][j][k][r] + sum + 1) / (2 + sum);
            }
}

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int k = 0; k < N; k++)
                for (int c = 0; c < B; c++)
                    v[i][j][k][c] = (i * 5 + j * 3 + k + c) % 17 / 17.0;
    for (int step = 0; step < STEPS; step++) {
        for (int k = 1; k < N - 1; k++) {
            prepare(k);
            forwards(k);
        }
        for (int k = N - 2; k > 0; k--) {
            prepare(k);
            backwards(k);
        }
    }
    double sum = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            sum += v[i][j][(i + j) % N][j % B] * (1 + (i * N + j) % 13);
    printf("checksum %.6f\n", sum);
    return 0;
}
