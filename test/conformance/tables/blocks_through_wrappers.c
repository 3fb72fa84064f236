// A block that all rows share stays one block when it comes through wrappers of malloc.
#include <stdio.h>
#include <stdlib.h>
#ifdef __HPF__
#include <hpf.h>
#endif

enum { N = 24, M = 5 };

static void *zeros(size_t bytes) {
    void *block = calloc(1, bytes);
    if (!block)
        exit(2);
    return block;
}

static void make(long **block, size_t count) { *block = zeros(count * sizeof **block); }

static void relay(long **block, size_t count) { make(block, count); }

static long **lay(long **rows, long *block) {
    for (int i = 0; i < N; i++)
        rows[i] = block + i * M;
    return rows;
}

static long **block_first(void) {
    long *block = zeros(N * M * sizeof *block);
    long **rows = zeros(N * sizeof *rows);
    return lay(rows, block);
}

static long **table_first(void) {
    long **rows = zeros(N * sizeof *rows);
    rows[0] = zeros(N * M * sizeof **rows);
    for (int i = 1; i < N; i++)
        rows[i] = rows[0] + i * M;
    return rows;
}

static long **by_parameter(void) {
    long *block;
    relay(&block, N * M);
    long **rows = zeros(N * sizeof *rows);
    for (int i = 0; i < N; i++)
        rows[i] = block + i * M;
    return rows;
}

static void show(long **u) {
    long sum = 0, columns = M;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++)
            sum += u[i][j] = i * j + 1;
#ifdef __HPF__
    columns = hpf_size(u[0], 1);
#endif
    printf("%ld %ld %ld\n", sum, u[N - 1][M - 1], columns);
    free(u[0]);
    free((void *)u);
}

int main(void) {
    long **a = block_first(), **b = table_first(), **c = by_parameter();
#pragma hpf distribute a[block][*], b[block][*], c[block][*]
    show(b);
    show(c);
    show(a);
    return 0;
}
