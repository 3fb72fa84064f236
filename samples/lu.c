/* LU factorization: cyclic rows keep all processors busy while the active part of the matrix shrinks.
 *
 * With rows in blocks, the first processor would be idle after the first n / P steps. In each step the
 * owner of row k sends it to the others.
 *
 *     lu [ORDER]
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The diagonal dominates, so no pivoting is needed. */
static double entry(int i, int j, int n) { return i == j ? n : sin(i + 2.0 * j); }

int main(int argc, char **argv) {
    const int n = argc > 1 ? atoi(argv[1]) : 300;
    if (n < 1) {
        fprintf(stderr, "usage: lu [ORDER]\n");
        return 2;
    }
    double(*a)[n] = calloc(n, sizeof *a);
#pragma hpf distribute a[cyclic][*]
    if (!a) {
        perror("lu");
        return 1;
    }

#pragma hpf independent
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            a[i][j] = entry(i, j, n);

    for (int k = 0; k < n - 1; k++) {
#pragma hpf independent
        for (int i = k + 1; i < n; i++) {
            double factor = a[i][k] / a[k][k];
            a[i][k] = factor;
            for (int j = k + 1; j < n; j++)
                a[i][j] -= factor * a[k][j];
        }
    }

    /* L times U must give the matrix back. L has ones on its diagonal. */
    double error = 0;
#pragma hpf independent reduction(error)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double product = i <= j ? a[i][j] : 0;
            for (int k = 0; k < i; k++)
                if (k <= j)
                    product += a[i][k] * a[k][j];
            error += fabs(product - entry(i, j, n));
        }
    free(a);
    const int right = error < 1e-12 * n * n;
    printf("LU of order %d: %s\n", n, right ? "right" : "WRONG");
    return !right;
}
