// A series of sweeps over the planes of a grid, upwards and downwards, with loops over components inside, and
// static temporaries whose last values are needed or not.
// ARGS: 23 19 0
// ARGS: 4 3 0
#include "sweeps.h"

enum { PLANES = 9, B = 3 };
static double scratch, for_caller, for_callee, for_next_call;

static void forwards(double v[n][m][PLANES][B], int k) {
    for (int i = 1; i < n; i++)
        for (int j = 1; j < m; j++)
            for (int r = 0; r < B; r++) {
                scratch = v[i][j][k - 1][r];
                for (int c = 0; c < B; c++)
                    scratch += v[i][j - 1][k][c] / 3 + v[i - 1][j][k][c] / 5;
                v[i][j][k][r] = (v[i][j][k][r] + scratch) / (2 + scratch);
            }
}

static void backwards(double v[n][m][PLANES][B], int k) {
    for (int i = n - 2; i >= 0; i--)
        for (int j = m - 2; j > 0; j--)
            for (int r = 0; r < B; r++) {
                scratch = v[i][j][k + 1][r];
                for (int c = 0; c < B; c++)
                    scratch += v[i][j + 1][k][c] / 3 + v[i + 1][j - 1][k][c] / 5;
                v[i][j][k][r] = (v[i][j][k][r] + scratch + 1) / (2 + scratch);
            }
}

static void report(void) { printf("%a\n", for_callee); }

static void damp(double v[n][m][PLANES][B]) {
    printf("%a\n", for_next_call);
#pragma hpf independent
    for (int i = n - 1; i >= 0; i--)
        for (int j = 0; j < m; j++) {
            scratch = v[i][j][0][0] / 2;
            for_caller = scratch + 1;
            for_callee = scratch + 2;
            for_next_call = scratch + 3;
            v[i][j][0][1] = for_caller / for_callee / for_next_call;
        }
    report();
}

int main(int argc, char **argv) {
    read_arguments(argc, argv);
    double(*v)[m][PLANES][B] = malloc(n * sizeof *v);
#pragma hpf distribute v[block][*][*][*]
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            for (int k = 0; k < PLANES * B; k++)
                v[i][j][k / B][k % B] = noise(i + k, j);
    for (int step = 0; step < 2; step++) {
        for (int k = 1; k < PLANES; k++)
            forwards(v, k);
        for (int k = PLANES - 2; k >= 0; k--)
            backwards(v, k);
        for_caller = 0;
        damp(v);
        printf("%a\n", for_caller);
    }
    show("v", v, n * sizeof *v);
    free(v);
    return 0;
}
