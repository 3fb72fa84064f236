/* A serial function only copies a global struct that holds a pointer. */
#include <stdio.h>
#include <stdlib.h>

#define N 100

static double a[N];
#pragma hpf distribute a[block]

static struct config {
    const char *path;
    int n;
} config = {"in", 3};

#pragma hpf extrinsic(serial)
static int count(void) {
    struct config copy = config;
    return copy.n;
}

int main(void) {
    int n = count();
    double sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < N; i++) {
        a[i] = n + config.n;
        sum += a[i];
    }
    printf("%g\n", sum);
    return 0;
}
