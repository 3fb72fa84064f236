/* Poisson's equation, in several files and a library, as programs are usually written. */
#include "grid.h"
#include "relax.h"

#include <math.h>
#include <stdio.h>

enum { N = 33 };

static double exact(int i, int j) { return sin(acos(-1) * i / (N - 1)) * sin(acos(-1) * j / (N - 1)); }

int main(void) {
    struct grid u = grid_create(N), source = grid_create(N);
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            AT(&source, i, j) = 2 * pow(acos(-1), 2) * exact(i, j);

    const int sweeps = relax(&u, &source, 1e-7);

    double error = 0;
#pragma hpf independent reduction(error)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            error += fabs(AT(&u, i, j) - exact(i, j)) / (N * N);
    grid_destroy(&u);
    grid_destroy(&source);
    const int right = error < 1e-3;
    printf("%d sweeps, mean error %.1e: %s\n", sweeps, error, right ? "right" : "WRONG");
    return !right;
}
