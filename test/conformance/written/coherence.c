// Plain copies and sections stay in agreement through everything that uses either.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __HPF__
#include <hpf.h>
#endif

enum { N = 400, M = 250 };
static long a[N][M], b[N][M];
static int order[N];
#pragma hpf distribute a[block][*], b[block][*], order[block]

static void chain(long (*x)[M], int from, int to) {
    long carry = 1;
    for (int i = from; i < to; i++)
        for (int j = 0; j < M; j++)
            carry = x[i][j] = (x[i][j] + 3 * carry + j) % 1009;
}

static void report(const char *what) {
    long sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++)
            sum += (a[i][j] + 2 * b[i][j]) * ((i + 3 * j) % 11 + 1);
    printf("%s %ld %ld\n", what, sum, a[N / 2][5]);
}

static int by_value(const void *x, const void *y) { return (int)(*(const long *)x - *(const long *)y); }

static void smooth(void) {
#pragma hpf independent
    for (int i = 1; i < N - 1; i++)
        for (int j = 0; j < M; j++)
            a[i][j] = (b[i - 1][j] + b[i + 1][j] + a[i][j]) % 1009;
}

static void (*volatile hidden)(void) = smooth;

int main(void) {
    for (int step = 0; step < 6; step++) {
        chain(a, 0, N);
        chain(b, step * 30, step * 30 + 100);
#pragma hpf independent
        for (int i = 100 + step; i < 200; i++)
            for (int j = 0; j < M; j++)
                a[i][j] += b[i + 1][j];
        a[150][3] += a[350][4];
        b[step][0] = a[150][3];
    }
    report("parts");

    chain(a, 0, N);
#pragma hpf redistribute a[*][cyclic(3)]
    report("remapped");

    chain(a, 0, N / 2);
    chain(b, N / 4, N);
    memcpy(b[10], a[N / 2 - 20], 100 * sizeof a[0]);
    memset(a[N / 2 - 3], 0, 6 * sizeof a[0]);
    report("copied");

    for (int i = 0; i < N; i++) {
        order[i] = (i * 7 + 3) % N;
        qsort(b[i], M, sizeof(long), by_value);
    }
#pragma hpf independent
    for (int i = 0; i < N; i++)
        a[order[i]][1] += b[i][M - 1];
    chain(a, 0, N);
    report("indexed");

    for (int step = 0; step < 40; step++) {
        b[step + 1][step] += a[N - 2 - step][7];
        hidden();
        a[step + 2][7] += a[step + 1][step];
    }
    report("called");

    chain(a, 0, N);
    long total = 0;
#ifdef __HPF__
    total = hpf_sum(a);
#else
    for (int k = 0; k < N * M; k++)
        total += a[k / M][k % M];
#endif
    printf("library %ld\n", total);

    long *v = calloc(N * M, sizeof *v);
#pragma hpf distribute v[cyclic(5)]
    for (int k = 1; k < N * M; k++)
        v[k] = (v[k - 1] * 5 + 1) % 1009;
    v = realloc(v, 2 * N * M * sizeof *v);
    for (int k = N * M; k < 2 * N * M; k++)
        v[k] = (v[k - 1] + v[k - N * M]) % 1009;
    FILE *file = fopen("values", "wb");
    fwrite(v, sizeof *v, 2 * N * M, file);
    fclose(file);
    free(v);
    v = calloc(N * M, sizeof *v);
    for (int k = 1; k < N * M; k++)
        v[k] += v[k - 1] + (k == 9);
    printf("fresh %ld\n", v[N * M - 1]);
    free(v);
    return 0;
}
