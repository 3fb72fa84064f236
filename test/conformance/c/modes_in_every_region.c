/* The rounding mode and flush-to-zero hold in teams, inspected loops and the library's routines. */
/* CFLAGS: -frounding-math -ffp-contract=off */
#include <fenv.h>
#include <stdio.h>
#include <string.h>
#ifdef __HPF__
#include <hpf.h>
#endif
#ifdef __SSE__
#include <xmmintrin.h>
#endif

enum { N = 300, M = N * N };
static double u[N][N], v[N][N], x[M], y[M];
static int to[M];
#pragma hpf distribute u[block][*], v[block][*], x[block], y[block], to[block]

static void show(const char *what, const double *values) {
    unsigned long hash = 0;
    for (int i = 0; i < M; i++) {
        unsigned long bits;
        const double value = values[i];
        memcpy(&bits, &value, sizeof bits);
        hash = hash * 31 + bits;
    }
    printf("%s %lx\n", what, hash);
}

static void relax(void) {
    for (int step = 0; step < 4; step++) {
#pragma hpf independent
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < N - 1; j++)
                v[i][j] = (u[i - 1][j] + u[i + 1][j] + u[i][j]) / 3;
#pragma hpf independent
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < N - 1; j++)
                u[i][j] = v[i][j] * 1.1;
    }
}

static void work(double scale) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            u[i][j] = scale * (i + 2 * j + 1) / 7;
    relax();
    show("team", &u[0][0]);
#pragma hpf independent
    for (int i = 0; i < M; i++) {
        x[i] = scale * (i + 1) / 3;
        to[i] = (int)(i * 7L % M);
    }
#pragma hpf independent
    for (int i = 0; i < M; i++)
        y[to[i]] = x[i] / 7;
    show("inspected", y);
#ifdef __HPF__
    hpf_sum_scatter(y, x, to);
#else
    for (int i = 0; i < M; i++)
        y[to[i]] += x[i];
#endif
    show("routine", y);
}

int main(void) {
    work(1);
    fesetround(FE_UPWARD);
    work(1);
    fesetround(FE_TOWARDZERO);
    work(-1);
    fesetround(FE_TONEAREST);
#ifdef __SSE__
    _mm_setcsr(_mm_getcsr() | 0x8040);
#endif
    work(2.3e-308);
    return 0;
}
