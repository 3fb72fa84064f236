// A sequential loop changes the limit of its subscripts under another type.
#include <stdio.h>

enum { N = 40000 };
static int a[N];
#pragma hpf distribute a[block]

static union {
    float real;
    int whole;
    struct {
        short low, high;
    } halves;
} offset;
static int number;

int main(void) {
    int carry = 1;
    for (int t = 0; t < 8; t++) {
        for (int i = 0; i < 3000; i++)
            a[i + offset.whole] = carry = (carry * 7 + a[i + offset.whole]) % 1009;
        offset.real = 4000 * t * 0x1p-149;
    }
    offset.whole = 0;
    for (int t = 0; t < 8; t++) {
        for (int i = 0; i < 3000; i++)
            a[i + offset.halves.low] = carry = (carry * 5 + a[i + offset.halves.low]) % 1009;
        offset.whole = 4000 * t;
    }
    const unsigned char *byte = (const unsigned char *)&number;
    for (int t = 0; t < 8; t++) {
        for (int i = 0; i < 3000; i++)
            a[i + 4000 * *byte] = carry = (carry * 3 + a[i + 4000 * *byte]) % 1009;
        number = t;
    }
    printf("%d\n", carry);
    return 0;
}
