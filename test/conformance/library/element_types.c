// Narrow, unsigned, long and complex types; zeros of both signs, NaNs and infinities; products of vectors,
// and products that are large enough for a BLAS.
// TIME: 60
#ifdef __HPF__
#include <hpf.h>
#define EITHER(call, ...) call
#else
#define EITHER(call, ...) __VA_ARGS__
#endif
#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 9, ROWS = 83, INNER = 4200, COLUMNS = 70 };

#define SORT(type, format, ...)                                                                              \
    {                                                                                                        \
        type x[N] = {__VA_ARGS__};                                                                           \
        _Pragma("hpf distribute x[cyclic]") EITHER(                                                          \
            hpf_sort_up(x, x), for (int i = 1; i < N; i++) for (int k = i; k > 0; k--) {                     \
                type held = x[k];                                                                            \
                if (held < x[k - 1] || (held == held && x[k - 1] != x[k - 1]))                               \
                    x[k] = x[k - 1], x[k - 1] = held;                                                        \
            });                                                                                              \
        for (int i = 0; i < N; i++)                                                                          \
            printf(format, x[i]);                                                                            \
        putchar('\n');                                                                                       \
    }

static void sort(void) {
    SORT(double, "%g ", 0.0, NAN, -0.0, -INFINITY, 5e-324, 0.0, INFINITY, -2, -0.0)
    SORT(float, "%g ", 3, -1, 2.5f, -7, 1e30f, 0, -1e-40f, 3, 4)
    SORT(long double, "%.20Lg ", 1 + 0x1p-62L, 1, -0.0L, 0, NAN, -1e4000L, 1e-4000L, -1 - 0x1p-63L, -1)
    SORT(unsigned long, "%lu ", -1UL, 1, 1UL << 63, 0, 7, 7, 3, -2UL, 5)
    SORT(signed char, "%d ", -128, 127, 0, -1, 1, 5, -5, 9, -128)
}

static void reduce(void) {
    double complex z[N], running[N], total = 0, dot = 0;
    unsigned char bytes[N];
    unsigned long huge[N];
    double gaps[N], none[2] = {NAN, NAN};
    _Bool seen[3] = {0, 1, 0};
    int where[N];
#pragma hpf distribute z[block], running[cyclic], bytes[cyclic(2)], huge[block], gaps[cyclic], where[block]
    for (int i = 0; i < N; i++) {
        z[i] = i - 3 + 2 * i * I, bytes[i] = 200 + i, huge[i] = i == 4 ? -5UL : 7UL + i;
        gaps[i] = i % 2 ? -i : NAN, where[i] = i % 2 * 2;
    }
    EITHER(total = hpf_sum(z), for (int i = 0; i < N; i++) total += z[i]);
    EITHER(hpf_product_prefix(running, z),
           for (int i = 0; i < N; i++) running[i] = i ? running[i - 1] * z[i] : z[0]);
    EITHER(dot = hpf_dot_product(z, running), for (int i = 0; i < N; i++) dot += conj(z[i]) * running[i]);
    printf("%g %g %g %g\n", creal(total), cimag(total), creal(dot), cimag(dot));
    printf("%d %d %lu\n", EITHER(hpf_sum(bytes), 1836), EITHER(hpf_minval(bytes), 200),
           EITHER(hpf_maxval(huge), -5UL));
    printf("%g %ld %ld\n", EITHER(hpf_maxval(gaps), -1.0), EITHER(hpf_minloc(gaps), 7L),
           EITHER(hpf_maxloc(none), 0L));
    EITHER(hpf_parity_scatter(seen, bytes, where), seen[0] = 1);
    printf("%d %d %d\n", seen[0], seen[1], seen[2]);
}

static void multiply(void) {
    static double a[ROWS][INNER], c[ROWS][COLUMNS], y[ROWS], plain[ROWS][COLUMNS], row[COLUMNS];
    static float b[INNER][COLUMNS];
    static int x[INNER];
#pragma hpf distribute a[block][*], b[cyclic(9)][block], c[block][block], y[block], x[cyclic]
#pragma hpf independent
    for (int k = 0; k < INNER; k++) {
        x[k] = k % 5 - 2;
        for (int i = 0; i < ROWS; i++)
            a[i][k] = (i * 7 + k * k) % 11 - 5;
        for (int j = 0; j < COLUMNS; j++)
            b[k][j] = (j * 3 + k * j) % 13 - 6;
    }
#ifdef __HPF__
    hpf_matmul(c, a, b);
    hpf_matmul(plain, a, b);
    hpf_matmul(y, a, x);
    hpf_matmul(row, x, b);
#else
    for (int k = 0; k < INNER; k++)
        for (int i = 0; i < ROWS; i++) {
            y[i] += a[i][k] * x[k];
            for (int j = 0; j < COLUMNS; j++) {
                plain[i][j] = c[i][j] += a[i][k] * b[k][j];
                row[j] += i ? 0 : x[k] * b[k][j];
            }
        }
#endif
    for (int i = 0; i < ROWS; i++) {
        long sum = 0;
        for (int j = 0; j < COLUMNS; j++)
            sum += (j + 1) * (long)(c[i][j] + 3 * plain[i][j] + 5 * row[j]);
        printf("%ld %ld\n", sum, (long)y[i]);
    }
}

int main(void) {
    sort();
    reduce();
    multiply();
    return 0;
}
