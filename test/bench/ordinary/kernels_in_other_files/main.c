// A solver in three files: a helper allocates the grids, a second file sweeps them, and a third gives the
// local terms.
#include "solver.h"
#include <stdio.h>

int main(void) {
    const int rows = 900, columns = 800;
    double **now = grid_create(rows, columns), **next = grid_create(rows, columns);
#pragma hpf shape now[rows][columns], next[rows][columns]
#pragma hpf distribute now[block][*], next[block][*]

    grid_seed(now, rows, columns);
    for (int step = 0; step < 120; step++) {
        advance(next, now, rows, columns);
        advance(now, next, rows, columns);
    }
    printf("checksum %.3f\n", grid_total(now, rows, columns));
    grid_destroy(now);
    grid_destroy(next);
    return 0;
}
