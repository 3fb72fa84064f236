// A ported program keeps an `#ifdef _OPENMP` branch, which its plain build skips and which needs the removed
// team.
#include <stdio.h>
#ifdef _OPENMP
#include <omp.h>
#endif

enum { N = 600 };
static long work[N];
#pragma hpf distribute work[block]

int main(void) {
    int first = 0, last = N;
#ifdef _OPENMP
    const int share = N / omp_get_max_threads();
    first = omp_get_thread_num() * share;
    last = first + share;
#endif
#pragma hpf independent
    for (int i = first; i < last; i++)
        work[i] = i * 13 % 29;
    long sum = 0;
    for (int i = 0; i < N; i++)
        sum += work[i] * (i + 1);
    printf("%ld\n", sum);
    return 0;
}
