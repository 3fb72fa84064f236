// A shift by two rows sends two rows, in one direction.
// RUN: hpfcc -mode=mpi -O2 "%s" -o "%t" && %{traffic} 4 "%t" | FileCheck "%s"
// CHECK:      1 -> 0: 1 x, 1024 bytes
// CHECK-NEXT: 2 -> 1: 1 x, 1024 bytes
// CHECK-NEXT: 3 -> 2: 1 x, 1024 bytes
// CHECK-NEXT: total: 3 x, 3072 bytes
#include <stdio.h>
#include <stdlib.h>

enum { N = 64 };
static double a[N][N], b[N][N];
#pragma hpf distribute a[block][*], b[block][*]

int main(int argc, char **argv) {
    for (int step = atoi(argv[argc - 1]); step > 0; step--) {
#pragma hpf independent
        for (int i = 0; i < N - 2; i++)
            for (int j = 0; j < N; j++)
                b[i][j] = a[i + 2][j];
#pragma hpf independent
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++)
                a[i][j] = b[i][j] + 1;
    }
    printf("%g\n", b[N / 2][N / 2]);
    return 0;
}
