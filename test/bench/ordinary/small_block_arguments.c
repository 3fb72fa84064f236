// Each cell holds small matrices, which a parallel loop hands to functions of the same file as `double
// m[4][4]`.
#include <stdio.h>

enum { N = 96, B = 4, STEPS = 1500 };
static double cell[N][N][2][B][B], state[N][N][B];
#pragma hpf distribute cell[block][*][*][*][*], state[block][*][*]

static void mix(double left[B][B], double into[B][B]) {
    for (int c = 0; c < B; c++)
        for (int r = 0; r < B; r++)
            into[r][c] = 0.5 * into[r][c] + 0.1 * (left[r][0] * left[0][c] + left[r][1] * left[1][c] +
                                                   left[r][2] * left[2][c] + left[r][3] * left[3][c]);
}

static void apply(double m[B][B], double x[B]) {
    for (int r = 0; r < B; r++)
        x[r] = 0.25 + 0.2 * (m[r][0] * x[0] + m[r][1] * x[1] + m[r][2] * x[2] + m[r][3] * x[3]);
}

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int r = 0; r < B; r++)
                for (int c = 0; c < B; c++)
                    cell[i][j][0][r][c] = (i * 7 + j * 3 + r * 5 + c) % 11 / 11.0;
    for (int step = 0; step < STEPS; step++) {
#pragma hpf independent
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++) {
                mix(cell[i][j][0], cell[i][j][1]);
                apply(cell[i][j][1], state[i][j]);
            }
    }
    double sum = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            sum += state[i][j][(i + j) % B] * (1 + (i * N + j) % 13);
    printf("checksum %.6f\n", sum);
    return 0;
}
