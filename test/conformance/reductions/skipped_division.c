// Once the flag is false, && must skip a later division by zero.
#include <stdio.h>
#define N 9000
static double a[N], b[N];
#pragma hpf distribute a[block], b[block]
static int d[N];
#pragma hpf distribute d[block]
int main(void) {
    int ok = 1;
    for (int i = 0; i < N; i++)
        d[i] = i == 5 ? -1 : i == N - 5 ? 0 : 1;
#pragma hpf independent reduction(ok)
    for (int i = 0; i < N; i++)
        ok = ok && 100 / d[i] > 0;
    printf("%d\n", ok);
}
