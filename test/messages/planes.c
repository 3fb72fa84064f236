// In a series of sweeps over planes, whose steps are calls, the first process waits for nobody, and all but
// the first few planes take one message.
// RUN: hpfcc -mode=mpi -O2 "%s" -o "%t" && %{traffic} 3 "%t" | FileCheck "%s"
// CHECK:      0 -> 1: {{[4-6][0-9]}} x
// CHECK-NEXT: 1 -> 2: {{[4-6][0-9]}} x
// CHECK-NEXT: total:
#include <stdio.h>
#include <stdlib.h>

enum { N = 96, PLANES = 41, B = 5 };
static double v[N][N][PLANES][B];
#pragma hpf distribute v[block][*][*][*]

static void advance(const double *before, double *now) {
    for (int c = 0; c < B; c++)
        now[c] = (now[c] + before[B - 1 - c] + 1) / 3;
}

static void relax(int k) {
    for (int i = 1; i < N; i++)
        for (int j = 1; j < N; j++) {
            advance(v[i][j][k - 1], v[i][j][k]);
            advance(v[i][j - 1][k], v[i][j][k]);
            advance(v[i - 1][j][k], v[i][j][k]);
        }
}

int main(int argc, char **argv) {
    for (int step = atoi(argv[argc - 1]); step > 0; step--)
        for (int k = 1; k < PLANES; k++)
            relax(k);
    printf("%g\n", v[N / 2][N / 2][1][0]);
    return 0;
}
