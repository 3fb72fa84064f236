// The program defines functions under names of the library's table, and under names that only look harmless.
// APART: the run must decide from the summaries, too
#include <stdio.h>

#define N 3000

double j0(double x);
double cblas_dasum(int n, const double *x, int step);
double *pool_alloc(void);
int random(void);

static double x[N], y[N];
#pragma hpf distribute x[block], y[block]

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        x[i] = j0(i) + random();
#pragma hpf independent
    for (int i = 0; i < N - 4; i++)
        y[i] = cblas_dasum(1, &x[i], 1);
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        double *cell = pool_alloc();
        *cell += i % 3;
        y[i] += *cell;
    }
    double sum = cblas_dasum(1, x + N / 2 - 2, 1);
    for (int i = 0; i < N; i++)
        sum += y[i] * (1 + i % 7);
    printf("%.0f\n", sum);
    return 0;
}
