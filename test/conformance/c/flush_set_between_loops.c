/* A time loop turns flush-to-zero on between two of its steps. */
#include <stdio.h>
#include <xmmintrin.h>

#define N 200000

static double a[N], b[N];
#pragma hpf distribute a[block], b[block]

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        a[i] = i;
    for (int t = 0; t < 6; t++) {
        if (t == 3)
            _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
#pragma hpf independent
        for (int i = 0; i < N; i++)
            b[i] = (a[i] + 1) * 1e-160 * 1e-160;
    }
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_OFF);
    printf("%g %g\n", b[0], b[N - 1]);
    return 0;
}
