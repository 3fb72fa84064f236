/* Under -fpack-struct, a static struct points into a mapped array. */
/* CFLAGS: -fpack-struct */
#include <stdio.h>
#include <stdlib.h>

#define N 100

static double a[N];
#pragma hpf distribute a[block]

static struct {
    int n;
    double *data;
} field = {N, a};

int main(void) {
    printf("%d\n", field.data == a);
    double sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < N; i++) {
        a[i] = i;
        sum += a[i];
    }
    printf("%g\n", sum);
    return 0;
}
