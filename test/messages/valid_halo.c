// Gathered values are sent once while their array does not change.
// RUN: hpfcc -mode=mpi -O2 "%s" -o "%t" && %{traffic} --after 1 4 "%t" | FileCheck "%s"
// CHECK: total: 0 x, 0 bytes
#include <stdio.h>
#include <stdlib.h>

enum { N = 100 };
static int outer[N], inner[N], x[N], y[N];
#pragma hpf distribute outer[block], inner[cyclic], x[block], y[block]

int main(int argc, char **argv) {
    for (int i = 0; i < N; i++)
        x[i] = outer[i] = inner[i] = i * 37 % N;
    for (int step = atoi(argv[argc - 1]); step > 0; step--) {
#pragma hpf independent
        for (int i = 0; i < N; i++)
            y[i] += step * x[inner[outer[i]]];
    }
    printf("%d\n", y[1]);
    return 0;
}
