// A scratch array is new in two loops, and the second reads a cell that only the first sets.
#include <stdio.h>
#define N 9000
static double a[N], b[N];
#pragma hpf distribute a[block], b[block]
int main(void) {
    double w[2] = {0, 0};
    for (int i = 0; i < N; i++)
        a[i] = i + 1;
#pragma hpf independent new (w)
    for (int i = 0; i < N; i++) {
        w[0] = w[1] = a[i];
        b[i] = w[0];
    }
#pragma hpf independent new (w)
    for (int i = 0; i < N; i++) {
        w[0] = a[i];
        b[i] = w[0] + w[1];
    }
    printf("%g\n", b[5]);
}
