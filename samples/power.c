/* The power method, with a matrix-vector product in hand-written MPI.
 *
 * An extrinsic(local) function is the way out: every process calls it with its own sections, as ordinary
 * arrays. There it can use MPI, or hand its rows to a BLAS. The rest of the program uses the library and
 * parallel loops.
 *
 *     hpfcc -mode=mpi -O2 samples/power.c -o power -lm
 *     hpfcc -mode=mpi -O2 -DWITH_BLAS samples/power.c -o power -lm -lopenblas
 */
#include <hpf.h>
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef WITH_BLAS
#include <cblas.h>
#endif

enum { N = 500, STEPS = 30 };

static double a[N][N], x[N], y[N];
#pragma hpf distribute a[block][*], x[block], y[block]

/* y = a x. Each process has some rows of the matrix, and the same elements of both vectors. */
#pragma hpf extrinsic(local)
static void multiply(double *own_y, const double *rows, const double *own_x) {
    int count = (int)hpf_local_size(own_x, 0), processes;
    MPI_Comm_size(hpf_comm(), &processes);
    int counts[processes], starts[processes];
    int start = count > 0 ? (int)hpf_global_index(own_x, 0, 0) : 0;
    MPI_Allgather(&count, 1, MPI_INT, counts, 1, MPI_INT, hpf_comm());
    MPI_Allgather(&start, 1, MPI_INT, starts, 1, MPI_INT, hpf_comm());

    double whole_x[N];
    MPI_Allgatherv(own_x, count, MPI_DOUBLE, whole_x, counts, starts, MPI_DOUBLE, hpf_comm());
#ifdef WITH_BLAS
    cblas_dgemv(CblasRowMajor, CblasNoTrans, count, N, 1, rows, N, whole_x, 1, 0, own_y, 1);
#else
    for (int i = 0; i < count; i++) {
        own_y[i] = 0;
        for (int j = 0; j < N; j++)
            own_y[i] += rows[i * N + j] * whole_x[j];
    }
#endif
}

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        x[i] = 1;
        for (int j = 0; j < N; j++)
            a[i][j] = 1 + (i < j ? i : j);
    }

    double largest = 0;
    for (int step = 0; step < STEPS; step++) {
        multiply(y, &a[0][0], x);
        largest = sqrt(hpf_dot_product(y, y));
#pragma hpf independent
        for (int i = 0; i < N; i++)
            x[i] = y[i] / largest;
    }

    /* The eigenvalues of this matrix have a closed form. */
    const double expected = 0.25 / pow(sin(acos(-1) / (4 * N + 2)), 2);
    const int is_right = fabs(largest / expected - 1) < 1e-9;
    printf("largest eigenvalue %.6f: %s\n", largest, is_right ? "right" : "wrong");
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
