// A nest over more arrays than a short table of views holds, with elements of two sizes.
#include <stdio.h>
#include <stdlib.h>

enum { N = 30000 };
#define EACH(F) F(0, 1) F(2, 3) F(4, 5) F(6, 7) F(8, 9)

int main(void) {
    double *d0 = calloc(N, sizeof *d0);
    double *d1 = calloc(N, sizeof *d1);
    double *d2 = calloc(N, sizeof *d2);
    double *d3 = calloc(N, sizeof *d3);
    double *d4 = calloc(N, sizeof *d4);
    double *d5 = calloc(N, sizeof *d5);
    double *d6 = calloc(N, sizeof *d6);
    double *d7 = calloc(N, sizeof *d7);
    double *d8 = calloc(N, sizeof *d8);
    double *d9 = calloc(N, sizeof *d9);
#pragma hpf distribute d0[block], d1[block], d2[block], d3[block], d4[block]
#pragma hpf distribute d5[block], d6[block], d7[block], d8[block], d9[block]
    float *f0 = calloc(N, sizeof *f0);
    float *f1 = calloc(N, sizeof *f1);
    float *f2 = calloc(N, sizeof *f2);
    float *f3 = calloc(N, sizeof *f3);
    float *f4 = calloc(N, sizeof *f4);
    float *f5 = calloc(N, sizeof *f5);
    float *f6 = calloc(N, sizeof *f6);
    float *f7 = calloc(N, sizeof *f7);
    float *f8 = calloc(N, sizeof *f8);
    float *f9 = calloc(N, sizeof *f9);
#pragma hpf distribute f0[block], f1[block], f2[block], f3[block], f4[block]
#pragma hpf distribute f5[block], f6[block], f7[block], f8[block], f9[block]
#define STEP(x, y) d##x[i] = f##y[i - 1] + i % (x + 2), f##x[i] = (float)(d##y[i + 1] + y);
#define BACK(x, y) STEP(y, x)
#define SHOW(x, y) printf("%g %g\n", d##x[N / 2] + f##y[N / 3], d##y[N / 2 - 1] + f##x[N - 2]);
#define FREE(x, y) free(d##x), free(d##y), free(f##x), free(f##y);
    for (int step = 0; step < 3; step++) {
#pragma hpf independent
        for (int i = 1; i < N - 1; i++) {
            EACH(STEP)
        }
#pragma hpf independent
        for (int i = 1; i < N - 1; i++) {
            EACH(BACK)
        }
    }
    EACH(SHOW)
    EACH(FREE)
    return 0;
}
