// Stores to unmapped arrays reach every process, whether they are noted for a whole tile or one by one. Each
// process checks its own copy, in a loop over a mapped array.
// ARGS: 37 11
// ARGS: 150 700
// ARGS: 2 0
#include <stdio.h>
#include <stdlib.h>

enum { CHECKERS = 8, N = 9 };
static double seen[CHECKERS];
#pragma hpf distribute seen[cyclic]

static void check(const char *what, int count, const double *a) {
#pragma hpf independent
    for (int k = 0; k < CHECKERS; k++) {
        double sum = 0;
        for (int i = 0; i < count; i++)
            sum += a[i] * (1 + i % 13);
        seen[k] = sum;
    }
    printf("%s", what);
    for (int k = 0; k < CHECKERS; k++)
        printf(" %.17g", seen[k]);
    printf("\n");
}

static void product(int n, int m, int l, double (*c)[m + 1], const double *b) {
    int i, j, k;
#pragma hpf independent
    for (i = n - 1; i >= 0; i--)
        for (k = 0; k < l; k++)
            for (j = 1; j <= m; j++)
                c[i][j] = c[i][j] + b[k] * (i + j);
}

int main(int argc, char **argv) {
    const int n = atoi(argv[argc - 2]), m = atoi(argv[argc - 1]), size = n * (m + 1);
    double *a = calloc(size, sizeof *a), *b = calloc(size, sizeof *b), **rows = malloc(n * sizeof *rows);
    static struct {
        double mass, force[3];
    } bodies[N];
    static double lower[N][N];

#pragma hpf independent
    for (int i = 0; i < size; i++)
        b[i] = i % 5;
    product(n, m, 2, (double(*)[m + 1]) a, b);
    product(n, m, 0, NULL, b);
    check("product", size, a);

    // Rows that interleave, columns, and two arrays at once.
#pragma hpf independent
    for (int i = 0; i < n; i += 2)
        for (int j = m - 1; j > 0; j--) {
            double *row = a + i * (m + 1);
            row[j] += j;
            b[j * n + i] = 3;
        }
#pragma hpf independent
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            b[j * n + i] += i - j;
    check("rows", size, a);
    check("columns", size, b);

    // Each iteration stores a part of a row whose rest is another's.
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        for (int j = 0; j <= i; j++)
            lower[i][j] = i + j;
        for (int j = 0; j < i; j++)
            lower[j][i] = i * j;
    }
    check("triangle", N * N, &lower[0][0]);
#pragma hpf independent
    for (int i = 0; i < N - 1; i++)
        for (int j = 0; j < n; j++) {
            bodies[i + 1].mass += j;
            for (int d = 0; d < 3; d++)
                bodies[i].force[d] += i * d + j;
        }
    check("members", 4 * N, &bodies[0].mass);
#pragma hpf independent
    for (int i = 0; i < n; i++)
        for (int j = 0; j < size; j++)
            if (j % n == i)
                a[j] += i;
    check("masked", size, a);
    const unsigned back = 2 - argc;
#pragma hpf independent
    for (int i = argc - 2; i < size; i++)
        a[i + back] += i;
    check("wrapped", size, a);

    for (int i = 0; i < n; i++)
        rows[i] = b + (n - 1 - i) * (m + 1);
#pragma hpf independent
    for (int i = 0; i < n; i++)
        for (int k = 0; k < 3; k++)
            for (int j = 0; j < m; j++)
                rows[i][j] += k * i + j;
    check("table", size, b);
    free(a), free(b), free(rows);
    return 0;
}
