// A function that takes its array for plain memory stores to it in a parallel loop.
// APART: only then does the function get a copy
#include <stdio.h>

enum { N = 23 };
static int a[N];
#pragma hpf distribute a[cyclic(2)]

void add_ramp(int *values, int count);

int main(void) {
    add_ramp(a, N);
    add_ramp(a + 3, N - 5);
    for (int i = 0; i < N; i++)
        printf(" %d", a[i]);
    putchar('\n');
    return 0;
}
