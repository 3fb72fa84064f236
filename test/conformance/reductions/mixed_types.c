// Reductions whose statements convert: to other signs and widths, to _Bool, or inside a function.
#include <complex.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX(a, b) ((a) > (b) ? (a) : (b))
enum { N = 100 };
static int value[N];
static unsigned large[N];
#pragma hpf distribute value[cyclic(3)], large[cyclic(3)]

static int lesser(int a, int b) { return a < b ? a : b; }
static int farther(int a, int b) { return abs(b) > abs(a) ? b : a; }
static long greater(long a, long b) {
    if (b > a)
        a = b;
    return a;
}
static int clears(int *cell) { return (*cell = 0) > 0; }

static void extremes(int scale, int *by_class) {
    int mixed = 0, negative = -1, where = -1, located = 0, whole = 100;
    long truncated = LONG_MAX, wide = -5;
    unsigned char byte = 0;
    short half = 7;
    double single = 1e300;
#pragma hpf independent reduction(mixed, negative, truncated, wide, byte, half, by_class, single, whole)     \
    reduction(maxloc : located, where)
    for (int i = 0; i < N; i++) {
        mixed = MAX(mixed, large[i]);
        if (large[i] < negative)
            negative = large[i];
        truncated = lesser(truncated, value[i] + 90);
        wide = greater(wide, value[i]);
        byte = MAX(byte, value[i] * scale);
        if (value[i] * scale * scale < half)
            half = value[i] * scale * scale;
        if (large[i] > by_class[i % 3])
            by_class[i % 3] = large[i];
        single = fminf(single, value[i]);
        whole = whole < (i == 0 ? 1e30f : value[i]) ? whole : (i == 0 ? 1e30f : value[i]);
        if (large[i] > located) {
            located = large[i];
            where = i;
        }
    }
    printf("%d %d %ld %ld %d %d %g %d %d at %d, %d %d %d\n", mixed, negative, truncated, wide, byte, half,
           single, whole, located, where, by_class[0], by_class[1], by_class[2]);
}

static void in_their_own_order(int *seen) {
    int far = 0, found = 0, flag = 0;
    signed char small = 0;
    _Bool toggled = 0, parity = 0;
#pragma hpf independent reduction(max : far)
    for (int i = 0; i < N; i++)
        far = farther(far, value[i]);
#pragma hpf independent reduction(toggled)
    for (int i = 0; i < N; i++)
        toggled += value[i] % 2;
#pragma hpf independent reduction(parity)
    for (int i = 0; i < N; i++)
        parity ^= value[i] & 3;
#pragma hpf independent reduction(seen)
    for (int i = 0; i < N; i++)
        seen[i % 2] = seen[i % 2] || value[i] > 1000;
#pragma hpf independent reduction(flag)
    for (int i = 0; i < N; i++) {
        flag = flag || value[i] > 1000;
        if (i == 5)
            flag = 2;
    }
#pragma hpf independent reduction(small)
    for (int i = 0; i < N; i++) {
        small = MAX(small, value[i] * 9);
        value[i]++;
    }
#pragma hpf independent reduction(found)
    for (int i = 0; i < N; i++)
        found = found || i == 40 || clears(&value[i]);
    long sum = 0;
    for (int i = 0; i < N; i++)
        sum += value[i] * (i + 1);
    printf("%d %d %d, %d %d %d, %d %d %d %ld\n", far, toggled, parity, seen[0], seen[1], seen[2], flag, small,
           found, sum);
}

int main(void) {
    int by_class[3] = {0, 5, -1}, seen[3] = {5, 0, 9};
    _Bool any = 0, odd = 0;
    double complex zero = -(double complex)0;
    for (int i = 0; i < N; i++) {
        value[i] = i * 37 % 101 - 60;
        large[i] = i == 31 ? 3000000000u : i * 13 % 47;
    }
    extremes(1, by_class);
    extremes(41, by_class);
#pragma hpf independent reduction(any, odd, zero)
    for (int i = 0; i < N; i++) {
        any += value[i] > 30;
        odd ^= value[i] < 0;
        zero += -(double complex)0;
    }
    printf("%d %d %g %g\n", any, odd, creal(zero), cimag(zero));
    in_their_own_order(seen);
}
