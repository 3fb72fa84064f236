/* A serial function appends to a static array through a cursor that only it uses. */
#include <stdio.h>
#include <stdlib.h>

#define N 100

static double a[N];
#pragma hpf distribute a[block]

static double storage[N];
static double *cursor = storage;

#pragma hpf extrinsic(serial)
static void load(void) { *cursor++ = 5; }

int main(void) {
    load();
    double sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < N; i++) {
        a[i] = storage[0];
        sum += a[i];
    }
    printf("%g\n", sum);
    return 0;
}
