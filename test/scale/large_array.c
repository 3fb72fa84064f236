// Indices, trip counts and offsets beyond 2^31 and 2^32. Few pages are written, so the run is small.
// RUN: %scratch
// RUN: for mode in openmp hybrid; do hpfcc -mode=$mode -O2 -ftree-vectorize "%s" -o $mode || exit; done
// RUN: hpfrun -t 2 ./openmp | FileCheck "%s"
// RUN: hpfrun -n 2 -t 1 ./hybrid | FileCheck "%s"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define N ((1L << 32) + 1000)
#define EDGE (N / 2) /* between two owners */

int main(void) {
    unsigned char *a = calloc(N, 1);
#pragma hpf distribute a[block]
    if (!a)
        return 1;
#pragma hpf independent
    for (long i = EDGE - 100; i < EDGE + 100; i++)
        a[i] = (unsigned char)(i - EDGE + 100);
#pragma hpf forall
    for (long i = EDGE - 50; i < EDGE + 50; i++)
        a[i] = a[i - 1];
    a[N - 1] = 255;
    memcpy(a + N - 900, a + EDGE - 2, 4);
    // CHECK: 98 99 100 255
    printf("%d %d %d %d\n", a[EDGE - 1], a[EDGE], a[N - 897], a[N - 1]);

    unsigned char best = 0;
    long where = -1;
#pragma hpf independent reduction(maxloc : best, where)
    for (long i = N - 1; i >= 0; i -= 1L << 28)
        if (a[i] > best) {
            best = a[i];
            where = i;
        }
    // CHECK-NEXT: 255 at 4294968295
    printf("%d at %ld\n", best, where);

    /* Each of two processors has more than 2^31 iterations. */
    long trips = 0, i;
#pragma hpf independent reduction(trips) on home(a[i])
    for (i = 0; i < N; i++)
        trips++;
    // CHECK-NEXT: 4294968296 4294968296
    printf("%ld %ld\n", trips, i);
    free(a);
    return 0;
}
