/* Conjugate gradients on a sparse matrix in compressed rows.
 *
 * The product reads p[column[k]]. An inspector finds once which elements of p each process lacks, and from
 * then on only those travel. The entries of the matrix are divided in blocks of their own; those of a row
 * near a border reach the row's owner once.
 *
 *     cg [SIDE]
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int order;
    int *start; /* row i has the entries from start[i] up to start[i + 1] */
    int *column;
    double *value;
#pragma hpf distribute column[block], value[block]
} matrix;

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) {
        perror("cg");
        exit(1);
    }
    return memory;
}

static double *create_vector(int order) {
    double *vector = allocate(order, sizeof *vector);
#pragma hpf distribute vector[block]
    return vector;
}

/* Point i of a square grid, or one of its four neighbors; -1 beyond the edge. */
static int neighbor(int i, int which, int side) {
    const int x = i % side + (which == 1) - (which == 2), y = i / side + (which == 3) - (which == 4);
    return x >= 0 && x < side && y >= 0 && y < side ? y * side + x : -1;
}

static matrix create_laplacian(int side) {
    matrix a = {.order = side * side};
    a.start = allocate(a.order + 1, sizeof *a.start);
    for (int i = 0; i < a.order; i++) {
        a.start[i + 1] = a.start[i];
        for (int which = 0; which < 5; which++)
            a.start[i + 1] += neighbor(i, which, side) >= 0;
    }
    a.column = allocate(a.start[a.order], sizeof *a.column);
    a.value = allocate(a.start[a.order], sizeof *a.value);
#pragma hpf independent
    for (int i = 0; i < a.order; i++) {
        int k = a.start[i];
        for (int which = 0; which < 5; which++)
            if (neighbor(i, which, side) >= 0) {
                a.column[k] = neighbor(i, which, side);
                a.value[k] = which == 0 ? 4 : -1;
                k++;
            }
    }
    return a;
}

static void multiply(const matrix *a, const double *x, double *y) {
#pragma hpf independent
    for (int i = 0; i < a->order; i++) {
        double sum = 0;
        for (int k = a->start[i]; k < a->start[i + 1]; k++)
            sum += a->value[k] * x[a->column[k]];
        y[i] = sum;
    }
}

static double dot(int n, const double *x, const double *y) {
    double sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < n; i++)
        sum += x[i] * y[i];
    return sum;
}

/* y = alpha x + beta y */
static void combine(int n, double alpha, const double *x, double beta, double *y) {
#pragma hpf independent
    for (int i = 0; i < n; i++)
        y[i] = alpha * x[i] + beta * y[i];
}

/* Takes the right-hand side in r, and leaves the residual there. Returns the number of steps. */
static int solve(const matrix *a, double *r, double *x) {
    const int n = a->order;
    double *p = create_vector(n), *q = create_vector(n);
    double squares = dot(n, r, r), beta = 0;
    int steps = 0;
    for (const double goal = 1e-24 * squares; squares > goal && steps < 2 * n; steps++) {
        combine(n, 1, r, beta, p);
        multiply(a, p, q);
        const double alpha = squares / dot(n, p, q), before = squares;
        combine(n, alpha, p, 1, x);
        combine(n, -alpha, q, 1, r);
        squares = dot(n, r, r);
        beta = squares / before;
    }
    free(p);
    free(q);
    return steps;
}

int main(int argc, char **argv) {
    const int side = argc > 1 ? atoi(argv[1]) : 40;
    if (side < 1 || side > 20000) {
        fprintf(stderr, "usage: cg [SIDE], with a side from 1 to 20000\n");
        return 2;
    }
    const matrix a = create_laplacian(side);
    const int n = a.order;
    double *exact = create_vector(n), *r = create_vector(n), *x = create_vector(n);
#pragma hpf independent
    for (int i = 0; i < n; i++)
        exact[i] = 1 + sin(i);

    multiply(&a, exact, r);
    const int steps = solve(&a, r, x);
    combine(n, -1, exact, 1, x);
    const int right = dot(n, x, x) < 1e-12 * n;
    printf("%d unknowns in %d steps: %s\n", n, steps, right ? "right" : "WRONG");
    free(exact), free(r), free(x), free(a.start), free(a.column), free(a.value);
    return !right;
}
