// A nest that is split between two inner loops sends one column each way, and needs no collective.
// RUN: hpfcc -mode=mpi -O2 "%s" -o "%t" && %{traffic} 2 "%t" | FileCheck "%s"
// CHECK:      0 -> 1: 1 x
// CHECK-NEXT: 1 -> 0: 1 x
// CHECK-NEXT: total: 2 x, 4800 bytes
#include <stdio.h>
#include <stdlib.h>

enum { N = 300 };
static double heat[N][N], flow[N][N];
#pragma hpf distribute heat[*][block], flow[*][block]

int main(int argc, char **argv) {
    for (int step = atoi(argv[argc - 1]); step > 0; step--) {
#pragma hpf independent
        for (int i = 0; i < N; i++) {
            for (int j = 0; j < N - 1; j++)
                flow[i][j] = 0.25 * (heat[i][j + 1] - heat[i][j]) + j;
            for (int j = 1; j < N - 1; j++)
                heat[i][j] += flow[i][j] - flow[i][j - 1];
        }
    }
    printf("%g\n", heat[N / 2][N / 2]);
    return 0;
}
