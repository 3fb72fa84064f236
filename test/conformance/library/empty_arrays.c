// Arrays without elements, and plain arrays in a local function.
// ARGS: 0
#ifdef __HPF__
#include <hpf.h>
#define EITHER(call, value) call
#else
#define EITHER(call, value) value
#endif
#include <stdio.h>
#include <stdlib.h>

#pragma hpf extrinsic(local)
static long count(const double *x) { return EITHER(hpf_local_size(x, 0) * hpf_local_size(x, 1), x ? 6 : 0); }

int main(int argc, char **argv) {
    const int n = argc > 1 ? atoi(argv[1]) : 0;
    double *v = malloc(n * sizeof *v), (*a)[3] = malloc(n * sizeof *a);
    double sums[3] = {1, 2, 3}, plain[2][3] = {{0}};
    int *where = malloc(n * sizeof *where);
#pragma hpf distribute v[block], a[cyclic][block], where[cyclic], sums[block]
#ifdef __HPF__
    hpf_sum_prefix(v, v);
    hpf_sum_suffix(a, a, .dim = 0);
    hpf_sort_up(v, v);
    hpf_cshift(a, a, 1);
    hpf_eoshift(a, a, 1, .dim = 1);
    hpf_spread(a, v, 1);
    hpf_sum_scatter(sums, v, where);
    hpf_matmul(sums, v, a);
    hpf_product_dim(sums, a, 0);
#else
    sums[1] = sums[2] = 1;
#endif
    printf("%g %ld %ld %g %g\n", EITHER(hpf_sum(a), 0.0), EITHER(hpf_maxloc(v), -1L),
           EITHER(hpf_pack(v, a, a), 0L), sums[0], sums[2]);
    printf("%ld\n", count(&plain[0][0]));
    free(v), free(a), free(where);
    return 0;
}
