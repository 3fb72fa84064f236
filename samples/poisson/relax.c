/* Jacobi's method. */
#include "relax.h"

#include <math.h>

/* Returns the largest change. */
static double sweep(struct grid *next, const struct grid *u, const struct grid *source) {
    const int n = u->n;
    const double h = 1.0 / (n - 1);
    double change = 0;
#pragma hpf independent reduction(change)
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++) {
            double around = AT(u, i - 1, j) + AT(u, i + 1, j) + AT(u, i, j - 1) + AT(u, i, j + 1);
            AT(next, i, j) = 0.25 * (around + h * h * AT(source, i, j));
            change = fmax(change, fabs(AT(next, i, j) - AT(u, i, j)));
        }
    return change;
}

int relax(struct grid *u, const struct grid *source, double tolerance) {
    struct grid next = grid_create(u->n);
    int sweeps = 0;
    for (double change = INFINITY; change > tolerance; sweeps++) {
        change = sweep(&next, u, source);
        struct grid t = *u;
        *u = next;
        next = t;
    }
    grid_destroy(&next);
    return sweeps;
}
