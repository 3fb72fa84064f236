// A matrix has a constant leading dimension and a smaller size that comes at run time; its columns are
// independent.
#include <stdio.h>
#include <stdlib.h>
#define LD 128
static double a[LD * LD];
int main(int argc, char **argv) {
    int n = argc > 1 ? atoi(argv[1]) : 100;
#pragma hpf independent
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            a[i * LD + j] = i + 2 * j;
    printf("%g\n", a[5 * LD + 7]);
}
