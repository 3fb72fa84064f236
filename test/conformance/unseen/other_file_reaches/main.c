// Functions of another file get rows, neighbors and tables of rows, and hand back pointers into them.
// APART: the run must decide from the summaries, too
#include <stdio.h>
#include <stdlib.h>

#define N 50
#define M 9

double sum_of(const double *x, int n), around(const double *x), below(double **rows, int r);
void scale(double *x, int n, double factor), add_to(double *sum, double x);
double *middle_of(double *row), *largest_of(double *row, int n);
void find_end(double *row, int n, double **end);
#pragma hpf pure
double weigh(const double *x, int n);

static double a[N][M], flat[N * M], result[N];
#pragma hpf distribute a[*][block], flat[block], result[block]

static void show(const char *what) {
    double sum = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++)
            sum += (a[i][j] + flat[i * M + j] + result[i]) * (1 + (i + 2 * j) % 7);
    printf("%s %.0f\n", what, sum);
}

int main(int argc, char **argv) {
    const int m = argc + M - 1;
    double **rows = malloc(N * sizeof *rows);
#pragma hpf shape rows[N][M]
#pragma hpf distribute rows[block][*]
    (void)argv;
    for (int i = 0; i < N; i++) {
        rows[i] = malloc(M * sizeof **rows);
        for (int j = 0; j < M; j++)
            rows[i][j] = a[i][j] = flat[i * M + j] = (i * 7 + j * j) % 11;
    }
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        scale(a[i], m, 2);
        scale(flat + i * m, i % M, 3);
        scale(rows[i], m, 2);
        result[i] = sum_of(a[i], m) + sum_of(&flat[i * m], m) + sum_of(rows[i], m);
    }
    show("rows");
#pragma hpf independent
    for (int i = 0; i < N - 1; i++)
        result[i] += sum_of(a[i], 2 * m);
    show("two rows");
#pragma hpf independent
    for (int i = 1; i < N - 1; i++)
        result[i] += around(&flat[i * M]);
    show("neighbors");
#pragma hpf independent
    for (int i = 1; i < N - 1; i++)
        result[i] = (int)around(&result[i]) % 100;
    show("stored neighbors");
#pragma hpf independent
    for (int i = 0; i < N - 1; i++)
        result[i] += below(rows, i);
    show("table");
#pragma hpf independent
    for (int i = 0; i < N; i++)
        add_to(result, a[i][1]);
    show("one sum");
#pragma hpf independent
    for (int i = 0; i < N; i++)
        result[i] += (middle_of(a[i]) - a[i]) + *middle_of(a[i]);
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        double *end;
        find_end(a[i], m, &end);
        result[i] += (largest_of(a[i], m) - a[i]) + (end - a[i]) + end[-1];
    }
    *largest_of(a[3], m) = -1;
    show("pointers");
#pragma hpf forall
    for (int i = 0; i < N - 1; i++)
        result[i] = weigh(&flat[i * M], 2 * M);
    show("forall");
    for (int i = 0; i < N; i++)
        free(rows[i]);
    free(rows);
    return 0;
}
