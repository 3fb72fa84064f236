// One loop leaves a value by lastprivate, and the next one takes it by firstprivate.
#include <stdio.h>
#define N 9000
static double a[N], b[N];
#pragma hpf distribute a[block], b[block]
int main(void) {
    double total = 1;
    for (int i = 0; i < N; i++)
        a[i] = i + 1;
#pragma hpf independent
#pragma omp parallel for lastprivate(total)
    for (int i = 0; i < N; i++)
        b[i] = total = 2 * a[i];
#pragma hpf independent
#pragma omp parallel for firstprivate(total)
    for (int i = 0; i < N; i++)
        b[i] /= total;
    printf("%g\n", b[N / 2]);
}
