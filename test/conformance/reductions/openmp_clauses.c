// The clauses of an OpenMP pragma on either side of the directive count as the directive's own.
// HPFFLAGS: -Werror=hpf-undivided
#include <stdio.h>
#include <stdlib.h>

enum { N = 90, M = 4 };
static long a[N];
#pragma hpf distribute a[block]

int main(void) {
    long sum = 0, most = 0, scratch[M], weights[M] = {1, 2, 3, 4}, kept[2], *bins = calloc(M, sizeof *bins);
    int i, j, scale = 3;
#pragma omp parallel for private(i, j, scratch) firstprivate(weights, scale) schedule(static, M)             \
    reduction(+ : sum) reduction(max : most)
#pragma hpf independent
    for (i = 0; i < N; i++) {
        for (j = 0; j < M; j++)
            scratch[j] = weights[j] * i * scale;
        a[i] = scratch[1] + scratch[3];
        sum += a[i];
        if (a[i] % 17 > most)
            most = a[i] % 17;
    }
    _Pragma("hpf independent reduction(sum)") _Pragma(
        "omp parallel for reduction(+ : sum, bins[0 : M]) lastprivate(kept)") for (i = 0; i < N; i++) {
        kept[0] = i;
        kept[1] = a[i];
        bins[a[i] % M] += kept[0];
        sum += kept[1];
    }
    printf("%ld %ld %ld %ld %ld %ld\n", sum, most, bins[0], bins[2], kept[0], kept[1]);
    free(bins);
}
