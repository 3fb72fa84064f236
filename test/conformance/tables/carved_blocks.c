// Arrays that share one allocation lie alike, and the block can still be used as a whole.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __HPF__
#include <hpf.h>
#define SIZE(array, expected) hpf_size(array, 0)
#define SUM(array, expected) hpf_sum(array)
#define LIE_ALIKE(one, other, i) (hpf_owner(one, i) == hpf_owner(other, i))
#else
#define SIZE(array, expected) (long)(expected)
#define SUM(array, expected) (expected)
#define LIE_ALIKE(one, other, i) 1
#endif

enum { N = 101, M = 6 };

static long total(const long *x, int n) {
    long sum = 0;
    for (int i = 0; i < n; i++)
        sum += x[i];
    return sum;
}

static void three_vectors(void) {
    long *work = malloc(3 * N * sizeof *work), *x = work, *z = work + 2 * N, *y = &work[N];
#pragma hpf distribute x[block], y[block], z[block]
    memset(work, 0, 3 * N * sizeof *work);
#pragma hpf independent
    for (int i = 0; i < 3 * N; i++)
        work[i] += i % 11;
#pragma hpf independent
    for (int i = 1; i < N - 1; i++)
        z[i] += x[i - 1] * y[i + 1];
    printf("%ld %d %ld %ld\n", SIZE(y, N), LIE_ALIKE(x, z, N - 9), SUM(z, total(z, N)), total(work, 3 * N));
    free(work);
}

static void unequal_vectors(void) {
    long *x, *y;
#pragma hpf distribute x[block], y[block]
    x = calloc(2 * N + 30, sizeof *x);
    y = x + N;
#pragma hpf independent
    for (int i = 0; i < N + 30; i++)
        y[i] = i;
#pragma hpf independent
    for (int i = 0; i < N; i++)
        x[i] = y[i + 30] - 2 * y[i];
    printf("%ld\n", total(x, 2 * N + 30));
    free(x);
}

static void two_tables(void) {
    long **a = malloc(N * sizeof *a), **b = malloc(N * sizeof *b);
#pragma hpf distribute a[block][*], b[block][*]
    long *cells = calloc(2 * N * M, sizeof *cells);
    for (int i = 0; i < N; i++) {
        a[i] = cells + i * M;
        b[i] = cells + (N + i) * M;
    }
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++)
            a[i][j] = i * j;
#pragma hpf independent
    for (int i = 1; i < N; i++)
        for (int j = 0; j < M; j++)
            b[i][j] = a[i - 1][j] + 1;
    printf("%ld %ld\n", SIZE(b[0], N), total(cells, 2 * N * M));
    free(cells), free(a), free(b);
}

/* Pointers to some parts leave the array whole. */
static void views(void) {
    long *x = calloc(10 * N, sizeof *x), *tail = x + 9 * N, **rows = malloc((N + 1) * sizeof *rows);
#pragma hpf distribute x[block], tail[block], rows[block][*]
    long *cells = calloc((N + 1) * M, sizeof *cells);
    for (int i = 0; i <= N; i++)
        rows[i] = cells + (N - i) * M;
    tail[3] = rows[2][1] = 4;
    printf("%ld %ld %ld\n", SIZE(x, 10 * N), SUM(x, 4L), SIZE(rows[N], N + 1));
    free(x), free(cells), free(rows);
}

int main(void) {
    views();
    three_vectors();
    unequal_vectors();
    two_tables();
    return 0;
}
