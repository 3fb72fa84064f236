/* Unmarked boundary loops copy one column into its ghost column before each marked stencil step. */
#include <stdio.h>
#include <stdlib.h>

static void reflect_sides(double *f, int n, int m) {
    for (int i = 1; i < n - 1; i++)
        f[i * m] = f[i * m + 1];
    for (int i = 1; i < n - 1; i++)
        f[i * m + m - 1] = f[i * m + m - 2];
}

int main(int argc, char **argv) {
    int n = argc > 1 ? atoi(argv[1]) : 400, m = n;
    double *u = malloc(sizeof *u * n * m), *v = malloc(sizeof *v * n * m), sum = 0;
#pragma hpf shape u[n][m], v[n][m]
#pragma hpf distribute u[block][*], v[block][*]
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            u[i * m + j] = v[i * m + j] = (i / 7 + j / 3) % 11;
    for (int step = 0; step < 5000; step++) {
        reflect_sides(u, n, m);
#pragma hpf independent
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < m - 1; j++)
                v[i * m + j] =
                    0.25 * (u[(i - 1) * m + j] + u[(i + 1) * m + j] + u[i * m + j - 1] + u[i * m + j + 1]);
        double *t = u;
        u = v;
        v = t;
    }
#pragma hpf independent reduction(sum)
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < m - 1; j++)
            sum += u[i * m + j] * (1 + (i + 2 * j) % 5);
    printf("checksum %.8e\n", sum);
    return 0;
}
