/* An aligned automatic mapped array keeps its alignment in a function that a serial function calls. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define N 100

static double a[N];
#pragma hpf distribute a[block]

static int is_aligned(void) {
    _Alignas(4096) double w[8];
#pragma hpf distribute w[block]
    volatile uintptr_t address = (uintptr_t)w;
    return address % 4096 == 0;
}

#pragma hpf extrinsic(serial)
static int probe(void) { return is_aligned(); }

int main(void) {
    int aligned = probe();
    double sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < N; i++) {
        a[i] = aligned;
        sum += a[i];
    }
    printf("%g\n", sum);
    return 0;
}
