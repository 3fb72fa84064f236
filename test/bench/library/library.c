/* Times the library on 16 million doubles. */
#include "timing.h"
#include <hpf.h>

static double sum_in_loop(const double *a) {
    double sum = 0;
#pragma hpf independent reduction(sum)
    for (long i = 0; i < N; i++)
        sum += a[i];
    return sum;
}

int main(int argc, char **argv) {
    (void)argv;
    double *a = malloc(N * sizeof *a), *r = malloc(N * sizeof *r), sum = 0, again = 0;
#pragma hpf distribute a[block], r[block]
#pragma hpf independent
    for (long i = 0; i < N; i++)
        r[i] = a[i] = term(i);

    TIME("sum", ROUNDS, sum = hpf_sum(a));
    TIME("clause", ROUNDS, again = sum_in_loop(a));
    require(fabs(sum - N / 4.0) < N / 1000.0 && fabs(sum - again) < 1e-3, "the sum");

    TIME("prefix", ROUNDS, hpf_sum_prefix(r, a));
    require(fabs(r[N - 1] - sum) < 1e-3 && fabs(r[N / 2] - r[N / 2 - 1] - a[N / 2]) < 1e-3, "the scan");
    if (argc > 1) /* any argument leaves out the sort */
        return 0;

    TIME("sort", 1, hpf_sort_up(r, a));
    int inversions = 0;
#pragma hpf independent reduction(inversions)
    for (long i = 1; i < N; i++)
        inversions += r[i - 1] > r[i];
    require(inversions == 0 && fabs(hpf_sum(r) - sum) < 1e-3, "the sort");
    return 0;
}
