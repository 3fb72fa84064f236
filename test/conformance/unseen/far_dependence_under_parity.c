// Every second iteration reads what was stored 20 iterations earlier.
#include <stdio.h>
#define N 9000
static double a[N], b[N];
#pragma hpf distribute a[block], b[block]
int main(void) {
#pragma hpf independent
    for (int i = 20; i < N; i++)
        if (i % 2 == 0)
            b[i] = b[i - 20] + 1;
    printf("%g\n", b[N - 2]);
}
