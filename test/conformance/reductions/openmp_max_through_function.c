// An OpenMP clause says max, and the loop combines by a function that is not plainly one.
#include <stdio.h>
#define N 9000
static double a[N], b[N];
#pragma hpf distribute a[block], b[block]
static double larger(double x, double y) {
    double result = x;
    if (y > result)
        result = y;
    return result;
}
int main(void) {
    double m = 0;
    for (int i = 0; i < N; i++)
        a[i] = i * 7 % 31;
#pragma hpf independent
#pragma omp parallel for reduction(max : m)
    for (int i = 0; i < N; i++)
        m = larger(m, a[i]);
    printf("%g\n", m);
}
