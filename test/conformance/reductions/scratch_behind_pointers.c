// `new` for parameters, heap blocks and tables of rows, with each source of the extent.
// ARGS: 19 7
// ARGS: 2 1
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 20, M = 8 };
static long a[N][M];
#pragma hpf distribute a[block][*]

static void show(const char *what, long left) {
    unsigned long sum = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++)
            sum = sum * 31 + a[i][j];
    printf("%s %lu %ld\n", what, sum, left);
}

static int ascending(const void *x, const void *y) {
    return (*(const long *)x > *(const long *)y) - (*(const long *)x < *(const long *)y);
}

static void fill(long *to, int m, long seed) {
    for (int j = 0; j < m; j++)
        to[j] = (seed + 5 * j) % 11;
}

static void shuffle(long *to, int m, long seed) {
    for (int j = 0; j < m; j++)
        to[(j + seed) % m] = seed + j;
}

static long **rows(int n, int m) {
    long **table = malloc(n * sizeof *table);
    for (int i = 0; i < n; i++)
        table[i] = calloc(m, sizeof **table);
    return table;
}

void by_subscripts(int n, int m, long *w) {
#pragma hpf independent new (w)
    for (int i = 0; i < n; i++) {
        for (int j = 1; j <= m; j++)
            w[j] = i * j + w[0];
        for (int j = 1; j <= m; j++)
            if (j % 2)
                w[j] += w[j - 1];
        for (int j = 0; j < m; j++)
            a[i][j] = w[m - j];
    }
}

void by_type(int n, int m, long w[m]) {
#pragma hpf independent new (w)
    for (int i = 0; i < n; i++) {
        shuffle(w, m, i);
        a[i][0] += w[i % m] + w[0];
    }
}

void by_callee(int n, int m, long *w) {
#pragma hpf independent new (w)
    for (int i = 0; i < n; i++) {
        fill(w, m, a[i][0]);
        for (int j = 0; j < m; j++)
            a[i][j] += j > 0 ? w[j - 1] : 0;
    }
}

void by_section(int n, int m, long *w, long *v) {
#pragma hpf independent new (w[ : m], v[1 : m])
    for (int i = 0; i < n; i++) {
        memcpy(w, a[i], m * sizeof *w);
        qsort(w, m, sizeof *w, ascending);
        shuffle(v + 1, m, i);
        a[i][1] = w[m / 2] + v[m];
    }
}

static void by_block(int n, int m, long *w) {
#pragma hpf independent new (w)
    for (int i = 0; i < n; i++) {
        shuffle(w, m, i + 1);
        a[i][2] += w[0];
    }
}

static void by_allocation(int n, int m) {
    long *w = malloc(m * sizeof *w), **t = rows(3, m);
    long(*pairs)[2] = malloc(m * sizeof *pairs);
#pragma hpf independent new (w, t, pairs)
    for (int i = 0; i < n; i++) {
        shuffle(w, m, i);
        for (int k = 0; k < 3; k++)
            shuffle(t[k], m, i + k);
        for (int j = 0; j < m; j++)
            pairs[j][0] = w[j], pairs[j][1] = t[j % 3][j];
        a[i][3] += pairs[i % m][0] * pairs[0][1];
    }
    show("allocation", 0);
    free(w);
}

static void tables(int n, int m) {
    long **t = malloc(2 * sizeof *t), **planes[2] = {rows(2, m), rows(2, m)}, ***cube = planes;
    t[0] = calloc(2 * m, sizeof **t);
    t[1] = t[0] + m;
#pragma hpf independent new (t, cube)
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < 2; k++)
            for (int j = 0; j < m; j++) {
                t[k][j] = a[i][j] % 7 + k;
                for (int c = 0; c < 2; c++)
                    cube[c][k][j] = t[k][j] * (c + i);
            }
        a[i][4] = t[1][m - 1] + cube[1][0][0];
    }
    show("tables", t[1][0] + 100 * cube[1][1][m - 1]);
}

/// Which iteration stores last differs from element to element, and the result is read.
static void uneven(int n, int m) {
    long *w = calloc(M, sizeof *w), *p = NULL;
#pragma hpf independent new (w)
    for (int i = 0; i < n; i++) {
        w[i % m] = i;
        a[i][5] = w[i % m];
    }
    show("uneven", w[0] + 100 * w[m - 1]);
#pragma hpf independent new (p)
    for (int i = 0; i < n; i++) {
        p = a[i];
        p[6] = p[5] + 1;
    }
    show("pointer", 0);
}

int main(int argc, char **argv) {
    const int n = atoi(argv[1]), m = atoi(argv[argc - 1]);
    long kept[M + 1] = {3}, one[M], other[M + 1], *heap = malloc(m * sizeof *heap);
    by_subscripts(n, m, kept);
    show("subscripts", kept[0] + 10 * kept[m]);
    by_type(n, m, one);
    show("type", 0);
    by_callee(n, m, one);
    show("callee", one[m - 1]);
    by_section(n, m, one, other);
    show("section", 0);
    by_block(n, m, heap);
    show("block", 0);
    by_allocation(n, m);
    tables(n, m);
    uneven(n, m);
    return 0;
}
