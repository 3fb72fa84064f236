// The shadows of an array that does not change are sent once, however many loops read them.
// RUN: hpfcc -mode=mpi -O2 "%s" -o "%t" && %{traffic} 4 "%t" | FileCheck "%s"
// CHECK: total: 0 x, 0 bytes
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
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < N - 1; j++)
                b[i][j] -= a[i + 1][j] - a[i - 1][j];
    }
    printf("%g\n", b[N / 2][N / 2]);
    return 0;
}
