// Interval bounds: the program changes the rounding mode between two parallel loops.
// CFLAGS: -frounding-math
#include <fenv.h>
#include <stdio.h>
enum { N = 60000 };
static double x[N], low[N], high[N];
#pragma hpf distribute x[block], low[block], high[block]
int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        x[i] = 3 + 2 * i;
    fesetround(FE_DOWNWARD);
#pragma hpf independent
    for (int i = 0; i < N; i++)
        low[i] = 1 / x[i];
    fesetround(FE_UPWARD);
#pragma hpf independent
    for (int i = 0; i < N; i++)
        high[i] = 1 / x[i];
    fesetround(FE_TONEAREST);
    long proper = 0, check = 0;
#pragma hpf independent reduction(proper, check)
    for (int i = 0; i < N; i++)
        if (low[i] < high[i]) {
            proper++;
            check += i + 1;
        }
    printf("%ld proper intervals, %ld\n", proper, check);
}
