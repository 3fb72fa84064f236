/* What library.c is compared with: an OpenMP SIMD reduction, a plain loop, and qsort. */
#include "timing.h"
#include <string.h>
#include <sys/mman.h>

/* On huge pages, as mapped arrays are. */
static double *huge_array(void) {
    const size_t page = 2 << 20, size = (N * sizeof(double) / page + 1) * page;
    double *array = aligned_alloc(page, size);
    madvise(array, size, MADV_HUGEPAGE);
    return array;
}

static int compare(const void *one, const void *other) {
    const double x = *(const double *)one, y = *(const double *)other;
    return (x > y) - (x < y);
}

static double sum_of(const double *a) {
    double sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
    for (long i = 0; i < N; i++)
        sum += a[i];
    return sum;
}

static void scan(double *r, const double *a) {
    double sum = 0;
    for (long i = 0; i < N; i++)
        r[i] = sum += a[i];
}

int main(int argc, char **argv) {
    (void)argv;
    double *a = huge_array(), *r = huge_array(), sum = 0;
#pragma omp parallel for
    for (long i = 0; i < N; i++)
        r[i] = a[i] = term(i);

    TIME("sum", ROUNDS, sum = sum_of(a));
    TIME("prefix", ROUNDS, scan(r, a));
    require(fabs(r[N - 1] - sum) < 1e-3, "the scan");
    if (argc > 1) /* any argument leaves out the sort */
        return 0;

    memcpy(r, a, N * sizeof *r);
    TIME("sort", 1, qsort(r, N, sizeof *r, compare));
    require(r[0] <= r[N / 2] && r[N / 2] <= r[N - 1], "the sort");
    return 0;
}
