/* A matrix product on a grid of processors.
 *
 * The owner of a block of c needs a band of rows of a and a band of columns of b. It gets them from its own
 * row and column of the grid, and never holds a whole matrix.
 */
#include <stdio.h>

enum { N = 400 };

static double a[N][N], b[N][N], c[N][N];
#pragma hpf processors grid[*][*]
#pragma hpf distribute c[block][block] onto grid
#pragma hpf align a[i][j] with c[i][j]
#pragma hpf align b[i][j] with c[i][j]

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            a[i][j] = i + j;
            b[i][j] = i - j;
        }

#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int k = 0; k < N; k++)
            for (int j = 0; j < N; j++)
                c[i][j] += a[i][k] * b[k][j];

    /* The sum of (i + k) (k - j) over k has a closed form, and doubles hold it exactly. */
    const double sum = N * (N - 1.0) / 2, sum_of_squares = sum * (2 * N - 1) / 3;
    int wrong = 0;
#pragma hpf independent reduction(wrong)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            wrong += c[i][j] != sum_of_squares + (i - j) * sum - (double)N * i * j;
    printf("product of order %d: %s\n", N, wrong ? "WRONG" : "right");
    return wrong != 0;
}
