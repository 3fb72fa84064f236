/* A serial function sets globals through a table of their addresses. */
#include <stdio.h>
#include <stdlib.h>

#define N 100

static double a[N];
#pragma hpf distribute a[block]

static int nx, ny;
static const struct {
    const char *name;
    int *place;
} options[] = {{"nx", &nx}, {"ny", &ny}};

#pragma hpf extrinsic(serial)
static void parse(void) {
    for (int k = 0; k < 2; k++)
        *options[k].place = 10 + k;
}

int main(void) {
    parse();
    double sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < N; i++) {
        a[i] = nx + ny;
        sum += a[i];
    }
    printf("%g\n", sum);
    return 0;
}
