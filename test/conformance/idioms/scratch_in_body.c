// Each iteration allocates its own scratch memory, directly or through a helper.
#include <stdio.h>
#include <stdlib.h>

enum { N = 40, WIDTH = 4 };
static double a[N];
#pragma hpf distribute a[block]

static double *scratch(int count) { return malloc(count * sizeof(double)); }

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        double *terms = malloc(WIDTH * sizeof *terms), *total = scratch(1);
        total[0] = 0;
        for (int k = 0; k < WIDTH; k++)
            terms[k] = i * k;
        for (int k = 0; k < WIDTH; k++)
            total[0] += terms[k];
        a[i] = total[0];
        free(terms);
        free(total);
    }
    for (int i = 0; i < N; i++)
        printf("%g\n", a[i]);
}
