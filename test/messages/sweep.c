// A sweep sends the boundary rows, the new one in strips, and needs no collective.
// A cyclic array moves into blocks and back: half of it, each way.
// RUN: hpfcc -mode=mpi -O2 "%s" -o "%t" && %{traffic} 3 "%t" | FileCheck "%s"
// RUN: hpfcc -mode=hybrid -O2 "%s" -o "%t"
// RUN: OMP_NUM_THREADS=2 %{traffic} 3 "%t" | FileCheck "%s"
// RUN: hpfcc -mode=mpi -O2 -DCYCLIC "%s" -o "%t" && %{traffic} 2 "%t" | FileCheck "%s" --check-prefix=CYCLIC
// CHECK:       0 -> 1: {{[4-9]}} x
// CHECK-NEXT:  1 -> 0: 1 x
// CHECK-NEXT:  1 -> 2: {{[4-9]}} x
// CHECK-NEXT:  2 -> 1: 1 x
// CHECK-NEXT:  total: {{[0-9]+}} x, {{2[89][0-9][0-9][0-9]}} bytes
// CYCLIC:      0 -> 1
// CYCLIC-NEXT: 1 -> 0
// CYCLIC-NEXT: total: {{[0-9]+}} x, {{28[0-9][0-9][0-9][0-9][0-9]}} bytes
#include <stdio.h>
#include <stdlib.h>

enum { N = 600 };
static double a[N][N];
#ifdef CYCLIC
#pragma hpf distribute a[cyclic][*]
#else
#pragma hpf distribute a[block][*]
#endif

int main(int argc, char **argv) {
    for (int step = atoi(argv[argc - 1]); step > 0; step--)
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < N - 1; j++)
                a[i][j] = 0.2 * (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1] + 1);
    printf("%g\n", a[N / 2][N / 2]);
    return 0;
}
