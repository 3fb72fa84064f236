/* Jacobi's method for Poisson's equation on the unit square, with zeros on the boundary. */
#ifndef RELAX_H
#define RELAX_H

#include "grid.h"

/* Improves u until no value changes by more than `tolerance`, and returns the number of sweeps. */
int relax(struct grid *u, const struct grid *source, double tolerance);

#endif
