/* Prints what the compiler says about this file and about itself. */
#include <stdio.h>

static int a[8];
#pragma hpf distribute a[block]

int main(void) {
    int value = 0;
#ifdef __clang__
#pragma hpf independent
    for (int i = 0; i < 8; i++)
        a[i] = 1;
#else
#pragma hpf independent
    for (int i = 0; i < 8; i++)
        a[i] = 2;
#endif
    value = a[7];
    printf("%s:%d, compiled by %s\n", __FILE__, __LINE__, value == 1 ? "Clang" : "GCC");
    return 0;
}
