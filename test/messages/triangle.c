// A substitution sends each element of its vector once, in bands, and needs no copy of its matrix.
// RUN: hpfcc -mode=mpi -O1 "%s" -o "%t" && env HPF_COPY_LIMIT=1 %{traffic} 2 "%t" | FileCheck "%s"
// CHECK:      0 -> 1: 16 x
// CHECK-NEXT: 1 -> 0: 16 x
// CHECK-NEXT: total: 32 x, {{8[0-9][0-9][0-9]}} bytes
//
// Rows in cycles meet once for each band, and not for each row.
// RUN: hpfcc -mode=mpi -O1 -DCYCLIC "%s" -o "%t"
// RUN: env HPF_COPY_LIMIT=1 %{traffic} 2 "%t" | FileCheck "%s" --check-prefix=CYCLIC
// CYCLIC: total: 32 x
//
// Both processes of a factorization send the triangle of their rows: half of 512 KiB in all.
// RUN: hpfcc -mode=mpi -O1 -DFACTOR "%s" -o "%t" && %{traffic} 2 "%t" | FileCheck "%s" --check-prefix=FACTOR
// FACTOR:      0 -> 1: 16 x, {{1[23][0-9][0-9][0-9][0-9]}} bytes
// FACTOR-NEXT: 1 -> 0: 16 x, {{1[23][0-9][0-9][0-9][0-9]}} bytes
// FACTOR-NEXT: total: 32 x, {{26[0-9][0-9][0-9][0-9]}} bytes
#include <stdio.h>
#include <stdlib.h>

#ifdef FACTOR
enum { N = 256 };
#else
enum { N = 1024 };
#endif
static double low[N][N], x[N];
#ifdef CYCLIC
#pragma hpf distribute low[cyclic][*], x[cyclic]
#else
#pragma hpf distribute low[block][*], x[block]
#endif

int main(int argc, char **argv) {
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        x[i] = i;
        for (int j = 0; j < N; j++)
            low[i][j] = 1.0 / (N + i + j);
    }
    for (int step = atoi(argv[argc - 1]); step > 0; step--)
        for (int i = 0; i < N; i++)
            for (int j = 0; j < i; j++)
#ifdef FACTOR
                for (int k = 0; k < j; k++)
                    low[i][j] -= low[i][k] * low[j][k];
#else
                x[i] -= low[i][j] * x[j];
#endif
    printf("%g\n", x[N - 1] + low[N - 1][0]);
    return 0;
}
