// Claims that a formula decides: true ones at the edge of failing, and false ones that run as written.
#include <stdio.h>

enum { N = 30000 };
static unsigned a[2 * N];
#pragma hpf distribute a[block]

static void show(void) {
    unsigned sum = 0;
    for (int i = 0; i < 2 * N; i++)
        sum = sum * 3 + a[i];
    printf("%u\n", sum);
}

static void add(unsigned *y, const unsigned *x, int count, int stride) {
#pragma hpf independent
    for (int i = 0; i < count; i++)
        y[i * stride] += x[i * stride] + 1;
    show();
}

static void number(int rows, int columns, int width) {
#pragma hpf independent
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            a[i * width + j] = a[i * width + j] * 5 + i;
    show();
}

static void subtract_pivot(int first, int k) {
#pragma hpf independent
    for (int i = first; i < N; i++)
        a[i] -= a[k];
    show();
}

static void shift_under_condition(int k) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        if (i >= k)
            a[i] = a[i - k] * 3 + 1;
    show();
}

static void add_from_above(int k) {
#pragma hpf independent
    for (int i = 0; i < N - k; i++)
        a[i] += a[i + k];
#pragma hpf independent
    for (int i = 0; i < 13 - k; i++)
        a[i] += a[i + k] * 3;
    show();
}

int main(void) {
    for (int i = 0; i < 2 * N; i++)
        a[i] = i * 7 + 1;
    add(a, a, N, 1);
    add(a + N, a, N, 1);
    add(a, a + N, N, 1);
    add(a + 1, a, N, 2);
    number(200, 300, 300);
    number(1, 300, 0);
    number(200, 0, 0);
    subtract_pivot(100, 99);
    subtract_pivot(100, N / 2);
    add_from_above(0);
    add_from_above(3);
    shift_under_condition(0);
    shift_under_condition(N / 2);
    shift_under_condition(17);
#pragma hpf independent
    for (int i = 0; i < N; i++)
        if (i > 0)
            a[i] = a[i - 1] + i;
    show();
}
