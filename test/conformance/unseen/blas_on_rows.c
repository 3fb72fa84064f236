// BLAS gets rows, columns, triples and whole matrices, in parallel loops and between them, under both its
// names.
// CFLAGS: -Wl,--no-as-needed -l:libopenblas.so.0
#include <stdio.h>

#define N 37
#define M 24

enum { CblasRowMajor = 101, CblasColMajor, CblasNoTrans = 111, CblasTrans };
double cblas_ddot(int n, const double *x, int incx, const double *y, int incy);
double cblas_dasum(int n, const double *x, int incx);
void cblas_daxpy(int n, double alpha, const double *x, int incx, double *y, int incy);
void cblas_dswap(int n, double *x, int incx, double *y, int incy);
void cblas_dgemv(int layout, int trans, int m, int n, double alpha, const double *a, int lda, const double *x,
                 int incx, double beta, double *y, int incy);
void cblas_dger(int layout, int m, int n, double alpha, const double *x, int incx, const double *y, int incy,
                double *a, int lda);
void cblas_dgemm(int layout, int transa, int transb, int m, int n, int k, double alpha, const double *a,
                 int lda, const double *b, int ldb, double beta, double *c, int ldc);
double ddot_(int *n, double *x, int *incx, double *y, int *incy);
void dscal_(int *n, double *alpha, double *x, int *incx);

static double a[N][M], b[N][M], c[N][N], x[M], y[N], column[M], flat[3 * N];
#pragma hpf distribute a[block][*], b[*][block], c[cyclic][*], x[block], y[block], column[block], flat[block]

static void show(const char *what) {
    double sum = 0;
    for (int i = 0; i < N; i++) {
        for (int j = 0; j < M; j++)
            sum += (a[i][j] + 2 * b[i][j] + column[j]) * (1 + (i + 3 * j) % 7);
        for (int j = 0; j < N; j++)
            sum += c[i][j] * (1 + (i + j) % 5);
        sum += (y[i] + flat[3 * i] + flat[3 * i + 2]) * (i + 1);
    }
    printf("%s %.1f\n", what, sum);
}

int main(void) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++) {
            a[i][j] = (i + 2 * j) % 5;
            b[i][j] = (3 * i + j) % 4;
            x[j] = j % 3;
            flat[3 * i + j % 3] = i % 7 + j;
        }
#pragma hpf independent
    for (int i = 0; i < N; i++)
        y[i] = cblas_ddot(M, a[i], 1, x, 1);
    show("dot");
#pragma hpf independent
    for (int i = 0; i < N; i++)
        cblas_daxpy(M - 2, 2.0, &a[N - 1 - i][2], 1, b[i], 1);
    show("axpy");
#pragma hpf independent
    for (int j = 0; j < M; j++)
        column[j] = cblas_dasum(N, &a[0][j], M);
    show("columns");
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        int three = 3, one = 1;
        double two = 2;
        dscal_(&three, &two, &flat[3 * i], &one);
        y[i] += ddot_(&three, &flat[3 * i], &one, b[i], &one);
    }
    show("triples");
#pragma hpf independent
    for (int i = 0; i < N; i++)
        cblas_dgemv(CblasRowMajor, CblasNoTrans, N, M, 1, a[0], M, b[i], 1, 0, c[i], 1);
    show("gemv");
    // All iterations add to one vector.
#pragma hpf independent
    for (int i = 0; i < N; i++)
        cblas_daxpy(M, i % 3, a[i], 1, column, 1);
    show("shared");
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, N - 3, N, M, 1, a[3], M, b[0], M, 1, c[1], N);
    show("gemm");
    cblas_dgemv(CblasColMajor, CblasTrans, M, N, 1, a[0], M, x, -1, 1, y, 1);
    cblas_dger(CblasRowMajor, N, M, 1, y, 1, x, 1, b[0], M);
    cblas_dswap(N, &a[0][1], M, &b[0][M - 1], M);
    show("levels");
    return 0;
}
