// Rows of a fixed length, of which a run-time number of entries is used, do not overlap.
#include <stdio.h>

enum { N = 40, MAX_DIMENSIONS = 3 };
static double x[N * MAX_DIMENSIONS];
#pragma hpf distribute x[block]

int main(int argc, char **argv) {
    (void)argv;
    int dimensions = argc + 1;
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int d = 0; d < dimensions; d++)
            x[i * MAX_DIMENSIONS + d] = i + d;
    for (int k = 0; k < N * MAX_DIMENSIONS; k++)
        printf("%g\n", x[k]);
}
