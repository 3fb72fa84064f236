// Conditions that are linear in the index, or have a floating bound, give exactly C's trips.
// ARGS: 17 7.5
// ARGS: 0 -3
// ARGS: 2 nan
// ARGS: 1 12
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static long a[64];
#pragma hpf distribute a[block]

#define COUNT(type, first, condition, step)                                                                  \
    do {                                                                                                     \
        type i;                                                                                              \
        long trips = 0;                                                                                      \
        _Pragma("hpf independent reduction(trips)") for (i = first; condition; step) {                       \
            a[i - first + 32] += i;                                                                          \
            trips++;                                                                                         \
        }                                                                                                    \
        printf("%s: %ld trips, to %ld\n", #condition, trips, (long)i);                                       \
    } while (0)

int main(int argc, char **argv) {
    const int n = atoi(argv[1]);
    const size_t size = (size_t)n;
    const double x = atof(argv[argc - 1]);
    const float huge = 33554432.0f + 4 * n;
    COUNT(int, 0, i + 1 < n, i++);
    COUNT(int, 0, n > i + 2, i++);
    COUNT(int, -9, 2 * i < n - 6, i++);
    COUNT(long, -9, 3 * i + 1 <= -n, i += 2);
    COUNT(int, 9, 2 * i >= 1 - n, i--);
    COUNT(int, 0, i < n - i, i++);
    COUNT(size_t, 0, i + 1 < size, i++);
    COUNT(unsigned, 0, 4 * i + 4 <= size, i++);
    COUNT(int, 0, i < 1e1, i++);
    COUNT(int, -5, i <= x, i++);
    COUNT(int, 20, x < i, i--);
    COUNT(size_t, 0, i + 1 < sqrt(n), i++);
    COUNT(long, 33554420, i < huge - 48, i++);
    COUNT(int, 19999990, i <= 2e7f, i++);

    for (int i = 0; i + 1 < n; i++)
        a[2 * i] += a[2 * i + 1];
#pragma hpf forall
    for (int i = 0; i < 4e0; i++)
        for (int j = 0; j + 1 < 8; j++)
            a[8 * i + j] += j;
    unsigned long sum = 0;
    for (int i = 0; i < 6.4e1; i++)
        sum = sum * 7 + a[i];
    printf("%lu\n", sum);
    return 0;
}
