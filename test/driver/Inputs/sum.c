/* Prints "sum 4950". */
#include "count.h"
#include <stdio.h>

static long a[COUNT];
#pragma hpf distribute a[block]

int main(void) {
    long sum = 0;
    int i;
#pragma hpf independent
    for (i = 0; i < COUNT; i++)
        a[i] = i;
#pragma hpf independent reduction(sum)
    for (i = 0; i < COUNT; i++)
        sum += a[i];
    printf("sum %ld\n", sum);
    return 0;
}
