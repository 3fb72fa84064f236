// A ported program keeps its other loop pragmas next to the directives.
#include <stdio.h>

enum { N = 20 };
static double u[N][N], x[N];
#pragma hpf distribute u[block][block], x[block]

int main(void) {
#pragma omp parallel for
#pragma hpf independent
    for (int i = 0; i < N; i++)
        x[i] = i;
#pragma hpf independent
#pragma omp parallel for
    for (int i = 0; i < N; i++)
        x[i] *= 2;
#pragma hpf independent
#pragma GCC unroll 4
    for (int i = 0; i < N; i++)
#pragma GCC ivdep
        for (int j = 0; j < N; j++)
            u[i][j] = x[i] + 100 * j;
    for (int i = 0; i < N; i++)
        printf("%g\n", u[i][N - 1 - i]);
}
