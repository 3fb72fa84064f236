// A new array at file scope is read after the loop by another file, which declares it for itself.
#include <stdio.h>
#define N 9000
static double a[N], b[N];
#pragma hpf distribute a[block], b[block]
double scratch[2];
double last_scratch(void);
int main(void) {
#pragma hpf independent new (scratch)
    for (int i = 0; i < N; i++) {
        scratch[0] = i;
        b[i] = scratch[0];
    }
    printf("%g\n", last_scratch());
}
