// Reading an element after each loop costs one small broadcast, and storing one costs nothing.
// RUN: hpfcc -mode=mpi -O2 "%s" -o "%t" && %{traffic} 4 "%t" | FileCheck "%s"
// CHECK-COUNT-4: in Bcast: 1 x
// CHECK-NEXT:    total: 4 x, 512 bytes
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 100000 };
static double a[N], b[N];
#pragma hpf distribute a[block], b[block]

int main(int argc, char **argv) {
    double sum = 0;
    for (int step = atoi(argv[argc - 1]); step > 0; step--) {
#pragma hpf independent
        for (int i = 0; i < N; i++)
            b[i] = a[i] + 1;
        memcpy(a, b, sizeof a);
        sum += a[N / 3];
        a[N / 3] = a[N - 1] = sum;
        sum += a[N / 3];
    }
    printf("%g\n", sum);
    return 0;
}
