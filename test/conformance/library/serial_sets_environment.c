/* A serial function sets an environment variable. */
#include <stdio.h>
#include <stdlib.h>

#define N 100

static double a[N];
#pragma hpf distribute a[block]

#pragma hpf extrinsic(serial)
static void load(void) { setenv("GRID", "fine", 1); }

int main(void) {
    load();
    int is_set = getenv("GRID") != NULL;
    double sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < N; i++) {
        a[i] = is_set;
        sum += a[i];
    }
    printf("%g\n", sum);
    return 0;
}
