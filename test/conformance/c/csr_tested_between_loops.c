/* A time loop ends when the SSE status register shows a division by zero. */
#include <stdio.h>
#include <xmmintrin.h>

#define N 200000

static double a[N], b[N];
#pragma hpf distribute a[block], b[block]

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        a[i] = i;
    int t;
    for (t = 0; t < 6; t++) {
#pragma hpf independent
        for (int i = 0; i < N; i++)
            b[i] = 1 / (a[i] - (t == 2 ? N - 1 : -1));
        if (_MM_GET_EXCEPTION_STATE() & _MM_EXCEPT_DIV_ZERO)
            break;
    }
    printf("%d %g\n", t, b[N - 1]);
    return 0;
}
