/* A time loop clears a global pointer that a function in its stencil tests, with a cache so small that it is
 * tiled. */
#include <stdio.h>
#include <stdlib.h>

#define N 64

static double a[N][N], b[N][N];
#pragma hpf distribute a[block][*], b[block][*]

static const char *forcing = "on";

static double with_source(double x) { return forcing ? x + 1 : x; }

int main(void) {
    setenv("HPF_CACHE_SIZE", "256", 1);
    for (int t = 0; t < 12; t++) {
#pragma hpf independent
        for (int i = 1; i < N - 1; i++)
            for (int j = 0; j < N; j++)
                b[i][j] = with_source((a[i - 1][j] + a[i + 1][j]) / 2);
#pragma hpf independent
        for (int i = 1; i < N - 1; i++)
            for (int j = 0; j < N; j++)
                a[i][j] = b[i][j];
        if (t == 4)
            forcing = NULL;
    }
    double sum = 0;
    for (int i = 0; i < N; i++)
        sum += a[i][7] * (i + 1);
    printf("%.6f\n", sum);
    return 0;
}
