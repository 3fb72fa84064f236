// Tables that count from 1, that have entries for periodic neighbors, and whose rows differ in length.
#include <stdio.h>
#include <stdlib.h>

enum { N = 21, M = 10 };

/* Subscripts run from `low`, and one spare entry and one spare element come first. */
static long **ranged(int low, int rows, int columns) {
    long **a = (long **)malloc((rows + 1) * sizeof *a) + 1 - low;
    a[low] = (long *)calloc((size_t)rows * columns + 1, sizeof **a) + 1 - low;
    for (int i = low + 1; i < low + rows; i++)
        a[i] = a[i - 1] + columns;
    return a;
}

static void step(long **to, long **from) {
#pragma hpf independent
    for (int i = 1; i <= N; i++)
        for (int j = 1; j <= M; j++)
            to[i][j] =
                (i > 1 ? from[i - 1][j] : 3) + (i < N ? from[i + 1][j] : 5) + (j > 1 ? from[i][j - 1] : i);
}

static void from_one(void) {
    long **a = ranged(1, N, M), **b, **c;
#pragma hpf distribute a[block][*], b[block][*], c[cyclic][*]
    b = (long **)malloc(N * sizeof *b) - 1;
    c = malloc((N + 1) * sizeof *c);
    for (int i = 1; i <= N; i++) {
        b[i] = (long *)calloc(M, sizeof **b) - 1;
        c[i] = calloc(M + 1, sizeof **c);
    }
    for (int round = 0; round < 2; round++)
        step(b, a), step(c, b), step(a, c);
    long sum = 0;
    for (int i = 1; i <= N; i++)
        for (int j = 1; j <= M; j++)
            sum += (a[i][j] + 2 * b[i][j] + 3 * c[i][j]) * (i + j);
    printf("%ld\n", sum);
    for (int i = 1; i <= N; i++)
        free(b[i] + 1), free(c[i]);
    free(a[1]), free(a), free(b + 1), free(c);
}

static void periodic(int is_wrapped) {
    long **a = (long **)malloc((N + 2) * sizeof *a) + 1, b[N][M];
#pragma hpf shape a[N][M]
#pragma hpf distribute a[block][*], b[block][*]
    for (int i = 0; i < N; i++) {
        a[i] = malloc(M * sizeof **a);
        for (int j = 0; j < M; j++)
            a[i][j] = i * i + j;
    }
    a[-1] = a[N - 1];
    a[N] = a[0];
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++)
            b[i][j] = is_wrapped ? a[i - 1][j] + 2 * a[i + 1][j] : 0;
    printf("%ld %ld %ld\n", b[0][1], b[7][2], b[N - 1][3]);
    for (int i = 0; i < N; i++)
        free(a[i]);
    free(a - 1);
}

static void triangles(void) {
    long **lower = malloc(N * sizeof *lower), **upper = malloc(N * sizeof *upper), sum = 0;
#pragma hpf shape lower[N][N]
#pragma hpf distribute lower[cyclic][*], upper[cyclic][*]
    for (int i = 0; i < N; i++) {
        lower[i] = malloc((i + 1) * sizeof **lower);
        upper[i] = malloc((N - i) * sizeof **upper);
    }
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int j = 0; j <= i; j++)
            lower[i][j] = i - 2 * j;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N - i; j++)
            sum += upper[i][j] = lower[i + j][i] * j;
    printf("%ld\n", sum);
    for (int i = 0; i < N; i++)
        free(lower[i]), free(upper[i]);
    free(lower), free(upper);
}

/* The table is no allocation, and its last entry is its first again. */
static void declared_table(int count) {
    long *rows[N + 1], a[N][M], sums[M] = {0};
#pragma hpf distribute a[*][block], sums[block]
    for (int i = 0; i < N; i++) {
        rows[i] = a[i];
        for (int j = 0; j < M; j++)
            a[i][j] = i + j + 1;
    }
    rows[N] = a[0];
#pragma hpf independent
    for (int j = 0; j < M; j++)
        for (int i = 0; i < count; i++)
            sums[j] += rows[i][j];
    printf("%ld\n", sums[M - 2]);
}

static int by_first_element(const void *one, const void *other) {
    return (int)(**(long *const *)one - **(long *const *)other);
}

static void sorted_and_lengthened(void) {
    long **a = malloc(N * sizeof *a), sum = 0;
#pragma hpf distribute a[block][*]
    for (int i = 0; i < N; i++) {
        a[i] = malloc(M * sizeof **a);
        for (int j = 0; j < M; j++)
            a[i][j] = i * 8 % N + j;
    }
    qsort(a, N, sizeof *a, by_first_element);
    a[4] = realloc(a[4], 2 * M * sizeof **a);
    a[4][2 * M - 1] = 5;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < N; i++)
        sum += i * a[i][3];
    printf("%ld %ld\n", sum, a[4][2 * M - 1]);
    for (int i = 0; i < N; i++)
        free(a[i]);
    free(a);
}

int main(void) {
    declared_table(N + 1);
    sorted_and_lengthened();
    from_one();
    periodic(1);
    triangles();
    return 0;
}
