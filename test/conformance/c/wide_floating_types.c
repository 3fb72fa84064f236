// GCC's _FloatN types as elements, in reductions and in a forall, with their constants and functions.
#define _GNU_SOURCE
#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#if __HAVE_FLOAT128
enum { N = 203 };
static _Float128 quad[N];
static _Float64 wide[N];
static _Float32 narrow[N];
static _Float64x extended[N];
static _Complex _Float128 wave[N];
#pragma hpf distribute quad[block], wide[cyclic], narrow[block], extended[block], wave[cyclic(3)]

static void show(_Float128 x) {
    char text[60];
    strfromf128(text, sizeof text, "%a", x);
    puts(text);
}

int main(void) {
    _Float128 *roots = malloc(N * sizeof *roots);
#pragma hpf distribute roots[block]
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        quad[i] = 1 + (i * 37 % N) * 0x1p-90f128;
        roots[i] = sqrtf128(i + 0.1F128) * M_PIf128;
        wide[i] = i * 0.5f64;
        narrow[i] = i % 7 + 0.25f32;
        extended[i] = i + 0x1p-40f64x;
        wave[i] = CMPLXF128(i, 0x1p-80f128);
    }

    _Float128 sum = 0, largest = -HUGE_VAL_F128, least = 9, bins[4] = {0};
    _Float128 _Complex total = 0;
    int where = -1;
#pragma hpf independent reduction(sum, largest, total, bins) reduction(minloc : least, where)
    for (int i = 1; i < N; i++) {
        sum += quad[i - 1];
        largest = fmaxf128(largest, roots[i]);
        total += wave[i];
        bins[i % 4] += quad[i];
        if (quad[i] < least) {
            least = quad[i];
            where = i;
        }
    }
    _Float64 wide_sum = 0, wide_top = 0;
    _Float32 narrow_sum = 0;
    _Float64x extended_sum = 0;
#pragma hpf independent reduction(wide_sum, wide_top, narrow_sum, extended_sum)
    for (int i = 0; i < N; i++) {
        wide_sum += wide[i];
        wide_top = fmaxf64(wide_top, wide[i]);
        narrow_sum += narrow[i];
        extended_sum += extended[i];
    }
#pragma hpf forall
    for (int i = 0; i < N - 1; i++)
        quad[i] = isinf(roots[i]) ? 0 : quad[i + 1] / 3;

    const _Float128 results[] = {
        sum,      largest,  least,      bins[3],      crealf128(total), cimagf128(total),
        wide_sum, wide_top, narrow_sum, extended_sum, quad[N - 2],      where};
    for (size_t k = 0; k < sizeof results / sizeof *results; k++)
        show(results[k]);
    free(roots);
}
#else
int main(void) { puts("this compiler has no _Float128"); }
#endif
