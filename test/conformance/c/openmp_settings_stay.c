/* Loops of every kind get their threads whatever the program tells OpenMP, and leave its settings alone. */
/* CFLAGS: -fopenmp */
#include <omp.h>
#include <stdio.h>

enum { N = 90000 };
static long a[N], b[N];
static int to[N];
#pragma hpf distribute a[block], b[block], to[block]

static void work(int shift) {
    for (int step = 0; step < 3; step++)
#pragma hpf independent
        for (int i = 0; i < N; i++) {
            a[i] += step + i % 3;
            to[i] = (i + shift) % N;
        }
#pragma hpf independent
    for (int i = 0; i < N; i++)
        b[to[i]] = a[i];
    long sum = 0;
    for (int i = 0; i < N; i++)
        sum += b[i] * (i % 11);
    printf("%ld, dynamic %d, levels %d\n", sum, omp_get_dynamic(), omp_get_max_active_levels());
}

int main(void) {
    omp_set_max_active_levels(1);
    omp_set_dynamic(1);
    work(1);
    omp_set_num_threads(1);
    work(2);
    omp_set_num_threads(7);
    omp_set_max_active_levels(0);
    work(3);
    omp_set_dynamic(0);
    work(4);
    return 0;
}
