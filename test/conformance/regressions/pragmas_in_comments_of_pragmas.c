// Words in comments and strings, on the lines of pragmas and in a loop whose claim is tested.
#include <stdio.h>

enum { N = 400 };
static long a[N], b[N];
static int to[N];
#pragma hpf distribute a[block], b[block]

int main(void) {
#pragma GCC ivdep // not: omp for
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        to[i] = i * 7 % N;
        b[i] = i;
    }
#pragma push_macro("N") /* for the loop */
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        /* It once had
#pragma omp simd */
        const int k = to[i];
        a[k] = b[i];
    }
#pragma pop_macro("N")
    long sum = 0;
    for (int i = 0; i < N; i++) {
#if 0
#define SKIPPED
        sum = -1;
#else
        sum += a[i] * i;
#endif
    }
    printf("%ld\n", sum);
    return 0;
}
