// Named allocators and deallocators run as they are written, and the arrays of wrappers are still mapped.
// EXIT: 3
#include "memory.h"
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __HPF__
#include <hpf.h>
/* The run stops if the array is plain. */
#define SIZE(array, expected) (long)hpf_size(array, 0)
#else
#define SIZE(array, expected) (long)(expected)
#endif

enum { N = 500 };

static double *own_vector(int count) { return zeroed(count, sizeof(double), "a vector"); }
#pragma hpf allocator own_vector

static size_t size_by_allocating(void) {
    size_t *size = xmalloc(sizeof *size), result;
    *size = N * sizeof(double);
    result = *size;
    free(size);
    return result;
}

static double use(double *x, int n, int is_set) {
    double sum = 0;
#pragma hpf independent
    for (int i = 0; i < n; i++)
        x[i] = (is_set ? x[i] : 0) + i % 7;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < n; i++)
        sum += x[i] * (i + 1);
    return sum;
}

static void rows(void) {
    double **filled = xmalloc(20 * sizeof *filled), **blank = xmalloc(20 * sizeof *blank),
           **even = xmalloc(160);
#pragma hpf shape filled[20][30], blank[20][30], even[20][30]
#pragma hpf distribute filled[block][*], blank[block][*], even[block][*]
    for (int i = 0; i < 20; i++) {
        filled[i] = ramp(30);
        blank[i] = own_vector(30);
        even[i] = aligned_doubles(30);
    }
    double sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < 20; i++)
        for (int j = 0; j < 30; j++)
            sum += even[i][j] = (filled[i][j] + blank[i][j]) * i;
    printf("%g %d\n", sum, (int)((uintptr_t)even[3] % 256));
    for (int i = 0; i < 20; i++) {
        wipe(filled[i], 30);
        xfree(blank[i]);
        xfree(even[i]);
    }
}

int main(void) {
    int count = -1;
    double *a, *b, *c, *d, *e, *f, *g;
#pragma hpf shape e[count]
#pragma hpf distribute a[block], b[cyclic], c[block], d[block], e[block], f[block], g[block]
    a = xmalloc(size_by_allocating());
    b = own_vector(N);
    c = aligned_doubles(N);
    d = ramp(N);
    e = counted_ramp(&count);
    f = with_header(N * sizeof *f);
    g = listed(N * sizeof *g);
    printf("%g %g %g %g\n", use(a, N, 0), use(b, N, 1), use(c, N, 0), use(d, N, 1));
    printf("%g %g %g\n", use(e, count, 1), use(f, N, 0), use(g, N, 0));
    a = xrealloc(a, 2 * N * sizeof *a);
    printf("%g %d\n", use(a, N, 1), (int)((uintptr_t)c % 256));
    printf("%ld %ld %ld %ld %ld\n", SIZE(a, 2 * N), SIZE(b, N), SIZE(c, N), SIZE(d, N), SIZE(e, 600));
    xfree(a);
    xfree(b);
    xfree(NULL);
    free(c);
    wipe(d, N);
    wipe(e, count);
    free_with_header(f);
    printf("%g\n", free_listed());
    rows();
    printf("%zu bytes, %zu freed\n", bytes_in_use, blocks_freed);
    a = xmalloc(SIZE_MAX / 4);
    return 0;
}
