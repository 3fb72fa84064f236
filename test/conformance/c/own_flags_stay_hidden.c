/* Exact arithmetic leaves no flag, whatever the runtime computes; each loop leaves just its own. */
/* CFLAGS: -frounding-math */
#define _GNU_SOURCE
#include <fenv.h>
#include <stdio.h>

enum { N = 300, M = N * N };
static double u[N][N], v[N][N], x[M], y[M], bins[7];
static int to[M];
#pragma hpf distribute u[block][block], v[block][block], x[cyclic(5)], y[block], to[block]

static void show(const char *what) {
    const int flags = fetestexcept(FE_ALL_EXCEPT);
    int agreed = 0;
#pragma hpf independent reduction(agreed)
    for (int i = 0; i < 64; i++)
        agreed += flags;
    printf("%s %x %x\n", what, flags, agreed);
    feclearexcept(FE_ALL_EXCEPT);
}

int main(int argc, char **argv) {
    const int n = N - argc + 1;
    (void)argv;
    show("start");
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    for (int step = 0; step < 3; step++) {
#pragma hpf independent
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                u[i][j] += i + j;
#pragma hpf independent
        for (int i = 1; i < n; i++)
            for (int j = 1; j < n; j++)
                v[i][j] = u[i - 1][j] + u[i][j - 1];
    }
    show("team");
#pragma hpf independent
    for (int i = 0; i < M; i++) {
        x[i] = i % 9;
        to[i] = (int)(i * 7L % M);
    }
#pragma hpf independent
    for (int i = 0; i < M; i++)
        y[to[i]] = x[i];
#pragma hpf independent
    for (int i = 0; i < M; i++)
        bins[to[i] % 7] += y[i];
    show("irregular");
    for (int i = 1; i < n; i++)
        y[i] += y[i - 1];
    show("sequential");
    fedisableexcept(FE_ALL_EXCEPT);

    for (int step = 0; step < 3; step++)
#pragma hpf independent
        for (int i = 0; i < M; i++)
            y[i] = i == M - 2 && step == 1 ? x[i] / 0.7 : x[i];
    show("inexact");
#pragma hpf independent
    for (int i = 0; i < M; i++)
        y[i] = i == M / 2 + 7 ? 0 : 1;
#pragma hpf independent
    for (int i = 0; i < M; i++)
        y[i] = y[i] / y[i];
    show("invalid");
#pragma hpf independent
    for (int i = 0; i < M; i++)
        y[i] = 2;
    show("none again");
    y[M - 1] /= argc - 1;
    show("one element");
    printf("%g %g %g\n", v[9][9], bins[3], y[5]);
    return 0;
}
