// A row that all processes read is all that moves: to each of the others, or once into a collective.
// RUN: hpfcc -mode=mpi -O2 "%s" -o "%t" && %{traffic} 4 "%t" | FileCheck "%s"
// CHECK: total: {{3 x, 1536|4 x, 512}} bytes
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
                b[i][j] = a[step % N][j];
#pragma hpf independent
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++)
                a[i][j] = b[i][j] + 1;
    }
    printf("%g\n", b[N / 2][N / 2]);
    return 0;
}
