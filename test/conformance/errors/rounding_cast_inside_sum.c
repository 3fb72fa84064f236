// An integer sum is rounded in each step by a cast that is not the outermost operation.
#include <stdio.h>
#define N 9000
static double a[N], b[N];
#pragma hpf distribute a[block], b[block]
int main(void) {
    int s = 0;
    for (int i = 0; i < N; i++)
        a[i] = i * 7 % 31 + 1;
#pragma hpf independent reduction(s)
    for (int i = 0; i < N; i++)
        s = (int)(s - a[i] * 0.3) + 20; // REFUSE: order
    printf("%d\n", s);
}
