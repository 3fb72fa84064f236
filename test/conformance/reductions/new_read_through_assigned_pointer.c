// A new array is read after its loop through a pointer that was assigned, not initialized, before it.
#include <stdio.h>
#define N 9000
static double a[N], b[N];
#pragma hpf distribute a[block], b[block]
int main(void) {
    double w[2] = {0, 0}, *last;
    last = w;
    for (int i = 0; i < N; i++)
        a[i] = i + 1;
#pragma hpf independent new (w)
    for (int i = 0; i < N; i++) {
        w[0] = a[i];
        b[i] = w[0];
    }
    printf("%g\n", last[0]);
}
