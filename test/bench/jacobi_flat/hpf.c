/* jacobi2d with flat indexing in a struct, across two files. */
#include "bench.h"
#include "grid.h"
#include <stdlib.h>

enum { N = 4096, STEPS = 40 };

int main(void) {
    struct grid u, v;
    grid_allocate(&u, N, N);
    grid_allocate(&v, N, N);

#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            AT(&u, i, j) = AT(&v, i, j) = bench_noise(i * N + j);

    double start = bench_now();
    for (int step = 0; step < STEPS; step++) {
        grid_relax(&v, &u);
        struct grid t = u;
        u = v;
        v = t;
    }
    double seconds = bench_now() - start;

    double sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            sum += bench_weight(i * N + j) * AT(&u, i, j);
    bench_report(sum, seconds);
    free(u.values);
    free(v.values);
    return 0;
}
