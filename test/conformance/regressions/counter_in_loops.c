// __COUNTER__ keeps its values in and after loops that are printed several times.
#include <stdio.h>

#define TAG() (__COUNTER__ + 1)
#define JOIN(a, b) a##b
#define NAME(n) JOIN(unused_, n)
#define TIMES(x) ((x) * 2)

static long a[500];
#pragma hpf distribute a[block]
static const int before = __COUNTER__;

static long weight(long x) { return x * TAG() + a[0] * 0; }

int main(void) {
    long sum = 0;
#pragma hpf independent
    for (int i = 1; i < 500; i++)
        a[i] = i * TAG() + __COUNTER__ + TIMES(__COUNTER__);
    for (int i = 0; i < 500; i++)
        sum = (sum * TAG() + weight(a[i])) % 100003;
    int NAME(__COUNTER__) = TIMES(TAG());
    printf("%d %ld %d %d\n", before, sum, unused_6, __COUNTER__);
    return 0;
}
