// A function's stores count although the block that calls it ends with exit().
#include <stdio.h>
#include <stdlib.h>

enum { N = 40 };
static double plain[N];

static void set(double *x, int i) { x[i] = i; }

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        set(plain, i);
    printf("%g %g\n", plain[1], plain[N - 1]);
    exit(0);
}
