/* Plain C: declared arrays, indices declared outside their loops, and a scalar temporary. */
#include <stdio.h>

#define N 48

double grid[N][N], next[N][N];

int main(void) {
    int i, j, step;
    double mean, residual = 0;
    for (j = 0; j < N; j++)
        grid[0][j] = 100;
    for (step = 0; step < 30; step++) {
        residual = 0;
        for (i = 1; i < N - 1; i++)
            for (j = 1; j < N - 1; j++) {
                mean = (grid[i - 1][j] + grid[i + 1][j] + grid[i][j - 1] + grid[i][j + 1]) / 4;
                residual += (mean - grid[i][j]) * (mean - grid[i][j]);
                next[i][j] = mean;
            }
        for (i = 1; i < N - 1; i++)
            for (j = 1; j < N - 1; j++)
                grid[i][j] = next[i][j];
    }
    printf("%.6f %.12f\n", residual, grid[3][N / 2]);
    return 0;
}
