// Whether each claim holds depends on a variable, and it holds for some of the values that are tried.
// ARGS: 1
// ARGS: 0
#include <stdio.h>
#include <stdlib.h>

enum { N = 1201, ROWS = 40, COLUMNS = 30, TALL = 900 };

static void show(const char *name, int k, const unsigned *a) {
    unsigned long sum = 0;
    for (int i = 0; i < 3 * N; i++)
        sum = sum * 31 + a[i];
    printf("%s %d: %lu\n", name, k, sum);
}

static void shift(unsigned *a, int n, int k) {
#pragma hpf independent
    for (int i = n; i < 2 * n; i++)
        a[i] = a[i - k] * 3 + 1;
    show("shift", k, a);
}

static void every_other(unsigned *a, int k) {
#pragma hpf independent
    for (int i = 2 * N - 1; i >= N; i -= 2)
        a[i] = a[i + k] * 5 + 2;
    show("every other", k, a);
}

static void mirror(unsigned *a, int n, int k) {
#pragma hpf independent
    for (int i = 0; i < n / 2 + k % 50; i++)
        a[i] += a[n - 1 - i] * 7;
    show("mirror", k, a);
}

static void two_stores(unsigned *a, int k) {
#pragma hpf independent
    for (int i = N; i < 2 * N; i++) {
        a[i] = (unsigned)i;
        a[i + k] = (unsigned)(i * i);
    }
    show("two stores", k, a);
}

static void flat_rows(unsigned *a, int width, int k) {
#pragma hpf independent
    for (int i = ROWS; i < 2 * ROWS; i++)
        for (int j = 0; j < width; j++)
            a[i * width + j] += a[(i - k) * width + j] * 9;
    show("flat rows", k, a);
}

static void flat_neighbors(unsigned *a, int rows, int width) {
#pragma hpf independent
    for (int i = 1; i < rows; i++)
        for (int j = 0; j < width; j++)
            a[i * width + j] += a[(i - 1) * width + j] * 13;
    show("flat neighbors", rows, a);
}

static void inner_claim(unsigned (*a)[3 * COLUMNS], int k) {
#pragma hpf independent
    for (int i = 0; i < ROWS; i++)
#pragma hpf independent
        for (int j = COLUMNS; j < 2 * COLUMNS; j++)
            a[i][j] = a[i][j - k] * 11 + 3;
}

static void inside_unmarked(unsigned (*a)[3 * COLUMNS], int k) {
    for (int j = 0; j < 3 * COLUMNS; j++)
#pragma hpf independent
        for (int i = k; i < TALL; i++)
            a[i][j] += a[i - k][j] * 15;
}

static unsigned at(const unsigned *row, int j) { return row[j]; }

static void through_function(unsigned (*a)[3 * COLUMNS], int k) {
#pragma hpf independent
    for (int i = k; i < TALL; i++)
        for (int j = 0; j < 3 * COLUMNS; j++)
            a[i][j] += at(a[i - k], j) * 17;
}

static unsigned mapped[3 * N], plain[3 * N], table[ROWS][3 * COLUMNS], tall[TALL][3 * COLUMNS];
#pragma hpf distribute mapped[block], table[block][block], tall[block][*]

int main(int argc, char **argv) {
    static const int distances[] = {0, 1, -1, 2, -18, N - 1, N, -N};
    unsigned *a = argc > 1 && atoi(argv[1]) ? mapped : plain;
    for (int i = 0; i < 3 * N; i++)
        a[i] = (unsigned)i * 2654435761U;
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < 3 * COLUMNS; j++)
            table[i][j] = (unsigned)(i * 7 + j * j);
    for (size_t t = 0; t < sizeof distances / sizeof *distances; t++) {
        const int k = distances[t];
        shift(a, N, k);
        every_other(a, k);
        mirror(a, N, k);
        two_stores(a, k);
        flat_rows(a, COLUMNS, k % (ROWS + 1));
        flat_neighbors(a, 2 + (int)t * 9, COLUMNS);
        inner_claim(table, k % (COLUMNS + 1));
        for (int i = 0; i < TALL * 3 * COLUMNS; i++)
            tall[i % TALL][i / TALL] = (unsigned)(i * 5 + k);
        inside_unmarked(tall, abs(k));
        printf("unmarked %d: %u\n", k, tall[TALL - 1][7]);
        through_function(tall, abs(k));
        printf("function %d: %u\n", k, tall[TALL - 1][7]);
        printf("inner %d: %u %u\n", k, table[0][2 * COLUMNS - 1], table[ROWS - 1][COLUMNS + 20]);
    }
}
