// Nests with the column loop outermost, lanes of many widths, and loops over a part of an array.
// ARGS: 7
// ARGS: 64
// ARGS: 263
// ARGS: 530
#include <stdio.h>
#include <stdlib.h>

static void print(int n, int m, long a[n][m]) {
    unsigned long sum = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            sum = sum * 31 + (unsigned long)a[i][j];
    printf("%lu\n", sum);
}

// With overlapping arguments, only the outer loop is independent.
static void add(int n, int m, long to[][m], long from[][m]) {
#pragma hpf independent
    for (int j = 0; j < m; j++)
        for (int i = 0; i < n; i++)
            to[i][j] += from[i][j] % 5;
}

static void columns(int n) {
    long(*a)[n] = malloc(n * sizeof *a), (*b)[n] = calloc(n, sizeof *b), (*c)[n] = calloc(n, sizeof *c);
#pragma hpf distribute a[block][*], b[cyclic(3)][*], c[block][block]
    int i, j;
    long sum = 0, last = 0;
#pragma hpf independent
    for (j = 0; j < n; j++)
        for (i = 0; i < n; i++)
            a[i][j] = (7 * i + 3 * j) % 11;
    printf("%d\n", j);
#pragma hpf independent reduction(sum)
    for (j = n - 2; j > 0; j -= 2) {
        for (i = 1; i < n; i++) {
            if (a[i][j] == 3)
                continue;
            b[i][j] = a[i - 1][j] + a[i][j + 1] * a[j][i];
            sum += b[i][j];
        }
    }
#pragma hpf independent
    for (j = 0; j < n; j++)
        for (i = 0; i < n; i++)
            c[i][j] = a[(i + 1) % n][j] + b[i][(j + n - 1) % n];
#pragma hpf independent
    for (j = 0; j < n; j++)
        for (i = 0; i < n; i++)
            if (a[i][j] == 1)
                last = i * 1000 + j + c[i][j];
    printf("%ld %ld\n", sum, last);
    add(n, n, c, a);
    add(n - 1, n, a + 1, a);
    print(n, n, a), print(n, n, b), print(n, n, c);
    free(a), free(b), free(c);
}

static void planes(int n) {
    long *u = malloc(sizeof *u * 12 * 10 * n);
#pragma hpf shape u[12][10][n]
#pragma hpf distribute u[block][*][*]
#pragma hpf independent
    for (int k = 0; k < n; k++)
        for (int j = 0; j < 10; j++)
            for (int i = 0; i < 12; i++)
                u[(i * 10 + j) * n + k] = i + 13 * j + 7 * k;
    print(120, n, (void *)u);
    free(u);
}

static void product(int n) {
    enum { K = 9 };
    long(*a)[n] = malloc(K * sizeof *a), (*c)[n] = calloc(K, sizeof *c);
#pragma hpf distribute a[block][*], c[block][*]
    for (int i = 0; i < K; i++)
        for (int j = 0; j < n; j++)
            a[i][j] = (i * j + 1) % 13;
#pragma hpf independent
    for (int i = 0; i < K; i++)
        for (int j = i % 3; j <= n - 1; j++) {
            long sum = j;
            for (int k = 0; k < K; k++)
                sum = sum * 3 + a[i][0] * a[k][j];
            c[i][j] = sum;
        }
    print(K, n, c);
    free(a), free(c);
}

static void halves(int n) {
    long *x = malloc(sizeof *x * 2 * 20 * n), *y = x + 20 * n, sum = 0;
#pragma hpf distribute x[block]
#pragma hpf independent
    for (int i = 0; i < 20 * n; i++)
        x[i] = i % 17;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < 20 * n; i++) {
        y[i] = x[i] + i;
        sum += y[i];
    }
    printf("%ld\n", sum);
    print(40, n, (void *)x);
    free(x);
}

int main(int argc, char **argv) {
    const int n = argc > 1 ? atoi(argv[1]) : 7;
    columns(n);
    planes(n);
    product(n);
    halves(n);
    return 0;
}
