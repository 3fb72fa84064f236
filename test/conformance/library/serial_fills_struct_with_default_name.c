/* A serial function allocates one member of a struct, and another member starts as a literal. */
#include <stdio.h>
#include <stdlib.h>

#define N 100

static double a[N];
#pragma hpf distribute a[block]

static struct {
    const char *mode;
    double *weights;
} config = {.mode = "slow"};

#pragma hpf extrinsic(serial)
static void load(void) {
    config.weights = calloc(N, sizeof(double));
    config.weights[N - 1] = 3;
}

int main(void) {
    load();
    double sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < N; i++) {
        a[i] = config.weights[i];
        sum += a[i];
    }
    printf("%g\n", sum);
    return 0;
}
