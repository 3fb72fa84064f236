// A firstprivate or new number is read and then changed, so each iteration sees what the one before has left.
#include <stdio.h>
#define N 9000
static double a[N], b[N];
#pragma hpf distribute a[block], b[block]
int main(void) {
    unsigned seed = 1;
#pragma hpf independent
#pragma omp parallel for firstprivate(seed)
    for (int i = 0; i < N; i++) {
        seed = seed * 1103515245u + 12345;
        b[i] = seed >> 16;
    }
    printf("%g\n", b[N - 1]);
}
