/* A nest that waits for its time tile runs in the floating-point mode of its own step. */
/* CFLAGS: -frounding-math -ffp-contract=off */
#include "tiled.h"
#include <fenv.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

enum { N = 200, M = 40 };
static double u[N][M], v[N][M];
#pragma hpf distribute u[block][*], v[block][*]

int main(void) {
    shrink_cache();
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++)
            u[i][j] = i % 7 + j;
    for (int step = 0; step < 24; step++) {
#pragma hpf independent
        for (int i = 1; i < N - 1; i++)
            for (int j = 0; j < M; j++)
                v[i][j] = (u[i - 1][j] + u[i + 1][j]) / 2.1;
#pragma hpf independent
        for (int i = 1; i < N - 1; i++)
            for (int j = 0; j < M; j++)
                u[i][j] = (v[i - 1][j] + v[i + 1][j]) / 1.9;
        if (step == 6)
            fesetround(FE_UPWARD);
#ifdef __SSE__
        if (step == 15)
            _MM_SET_ROUNDING_MODE(_MM_ROUND_DOWN);
#endif
    }
    double checksum = 0;
    for (int i = 0; i < N; i++)
        checksum = checksum / 2 + (u[i][7] - (float)u[i][7]);
    for (int i = 0; i < N; i += 9)
        printf("%a\n", u[i][i % M]);
    report_tiles("modes", checksum);
    return 0;
}
