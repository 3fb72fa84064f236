// A transposition sends one block of 16 x 16 elements between each two processes.
// RUN: hpfcc -mode=mpi -O2 "%s" -o "%t" && %{traffic} 4 "%t" | FileCheck "%s"
// CHECK-COUNT-12: -> {{[0-3]}}: 1 x, 2048 bytes
// CHECK-NEXT:     total: 12 x, 24576 bytes
#include <stdio.h>
#include <stdlib.h>

enum { N = 64 };
static double a[N][N], b[N][N];
#pragma hpf distribute a[block][*], b[block][*]

int main(int argc, char **argv) {
    for (int step = atoi(argv[argc - 1]); step > 0; step--) {
#pragma hpf independent
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++)
                b[i][j] = a[j][i];
#pragma hpf independent
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++)
                a[i][j] = b[i][j] + 1;
    }
    printf("%g\n", b[N / 2][N / 2]);
    return 0;
}
