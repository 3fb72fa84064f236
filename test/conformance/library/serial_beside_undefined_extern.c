/* An unused inline function names a variable that no file defines, in a program with a serial function. */
#include <stdio.h>
#include <stdlib.h>

#define N 100

static double a[N];
#pragma hpf distribute a[block]

extern int debug_level;
static inline int is_verbose(void) { return debug_level > 0; }

static int n;

#pragma hpf extrinsic(serial)
static void load(void) { n = 3; }

int main(void) {
    load();
    double sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < N; i++) {
        a[i] = n;
        sum += a[i];
    }
    printf("%g\n", sum);
    return 0;
}
