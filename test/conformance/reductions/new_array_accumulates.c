// A new array adds to its own value, so the last iteration's copy is not what the plain loop leaves.
#include <stdio.h>
#define N 9000
static double a[N], b[N];
#pragma hpf distribute a[block], b[block]
int main(void) {
    double sums[2] = {0, 0};
    for (int i = 0; i < N; i++)
        a[i] = i + 1;
#pragma hpf independent new (sums)
    for (int i = 0; i < N; i++)
        sums[0] += a[i];
    printf("%.1f\n", sums[0]);
}
