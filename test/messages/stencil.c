// A step of a 5-point stencil sends one row, with or without its ends, to each neighbor, and nothing else.
// RUN: hpfcc -mode=mpi -O2 "%s" -o "%t" && %{traffic} 4 "%t" | FileCheck "%s"
// RUN: hpfcc -mode=hybrid -O2 "%s" -o "%t"
// RUN: OMP_NUM_THREADS=2 %{traffic} 4 "%t" | FileCheck "%s"
// CHECK:      0 -> 1: 1 x, [[#ROW:]] bytes
// CHECK-NEXT: 1 -> 0: 1 x, [[#ROW]] bytes
// CHECK-NEXT: 1 -> 2: 1 x, [[#ROW]] bytes
// CHECK-NEXT: 2 -> 1: 1 x, [[#ROW]] bytes
// CHECK-NEXT: 2 -> 3: 1 x, [[#ROW]] bytes
// CHECK-NEXT: 3 -> 2: 1 x, [[#ROW]] bytes
// CHECK-NEXT: total: 6 x, {{2976|3072}} bytes
#include <stdio.h>
#include <stdlib.h>

enum { N = 64 };
static double a[N][N], b[N][N];
#pragma hpf distribute a[block][*], b[block][*]

int main(int argc, char **argv) {
    for (int step = atoi(argv[argc - 1]); step > 0; step--) {
#pragma hpf independent
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < N - 1; j++)
                b[i][j] = a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1];
#pragma hpf independent
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++)
                a[i][j] = b[i][j] + 1;
    }
    printf("%g\n", b[N / 2][N / 2]);
    return 0;
}
