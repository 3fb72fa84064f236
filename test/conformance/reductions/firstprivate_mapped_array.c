// An OpenMP pragma beside the directive lists an array that is mapped and only read as firstprivate.
#include <stdio.h>
#define N 9000
static double a[N], b[N];
#pragma hpf distribute a[block], b[block]
int main(void) {
    for (int i = 0; i < N; i++)
        a[i] = i + 1;
#pragma hpf independent
#pragma omp parallel for firstprivate(a)
    for (int i = 0; i < N; i++)
        b[i] = 2 * a[i];
    printf("%g\n", b[5]);
}
