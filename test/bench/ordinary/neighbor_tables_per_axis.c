/* A periodic stencil that looks its neighbors up in one small table for each axis. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int n = argc > 1 ? atoi(argv[1]) : 500, m = n + 12;
    double *u = malloc(sizeof *u * n * m), *v = malloc(sizeof *v * n * m), sum = 0;
#pragma hpf shape u[n][m], v[n][m]
#pragma hpf distribute u[block][*], v[block][*]
    int *up = malloc(n * sizeof *up), *down = malloc(n * sizeof *down);
    int *before = malloc(m * sizeof *before), *after = malloc(m * sizeof *after);
    for (int i = 0; i < n; i++)
        up[i] = (i + n - 1) % n, down[i] = (i + 1) % n;
    for (int j = 0; j < m; j++)
        before[j] = (j + m - 1) % m, after[j] = (j + 1) % m;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            u[i * m + j] = (i / 9 + j / 5) % 13;
    for (int step = 0; step < 2000; step++) {
#pragma hpf independent
        for (int i = 0; i < n; i++)
            for (int j = 0; j < m; j++)
                v[i * m + j] = 0.5 * u[i * m + j] + 0.125 * (u[up[i] * m + j] + u[down[i] * m + j] +
                                                             u[i * m + before[j]] + u[i * m + after[j]]);
        double *t = u;
        u = v;
        v = t;
    }
#pragma hpf independent reduction(sum)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            sum += u[i * m + j] * (1 + (i + 3 * j) % 7);
    printf("checksum %.8e\n", sum);
    return 0;
}
