// Extrinsic functions with replicated arrays, rows of a plain block, and random numbers.
#include <stdio.h>
#include <stdlib.h>
#ifdef __HPF__
#include <hpf.h>
#else
#define hpf_local_size(array, dim) N
#define hpf_size(array, dim) N
#define hpf_global_index(array, dim, position) (position)
#endif

enum { N = 11 };
static double a[N][N], b[N][N], whole[N], columns[N];
#pragma hpf distribute a[block][*], b[block][block]
#pragma hpf align whole[*] with a[*][*]
#pragma hpf align columns[j] with b[*][j]

#pragma hpf extrinsic(local)
static void scale(double *matrix, double *factors) {
    const long rows = hpf_local_size(matrix, 0), width = hpf_local_size(matrix, 1);
    for (long j = 0; j < width; j++) {
        factors[j] += (double)hpf_global_index(factors, 0, j);
        for (long i = 0; i < rows; i++)
            matrix[i * width + j] = factors[j];
    }
}

#pragma hpf extrinsic(serial)
static void draw(double *to, int count) {
    for (int k = 0; k < count; k++)
        to[k] = rand() % 100 + drand48();
}

int main(int argc, char **argv) {
    (void)argv;
    for (int j = 0; j < N; j++)
        whole[j] = columns[j] = j * j;
    scale(&a[0][0], whole);
    scale(&b[0][0], columns);

    const int width = N + argc - 1;
    double(*plain)[width] = malloc(N * sizeof *plain);
    draw(&plain[0][0], N * N);
    for (int i = 0; i < N; i++)
        a[i][0] += plain[i][1] + rand() % 7 + drand48();
    draw(plain[0], N * N);
#pragma hpf independent
    for (int i = 0; i < hpf_size(b, 0); i++)
        b[i][i] += plain[i][i];
    for (int i = 0; i < N; i++)
        printf("%a %a %a %a %g %g\n", a[i][0], a[i][i], b[i][i], b[i][N - 1 - i], whole[i], columns[i]);
    free(plain);
}
