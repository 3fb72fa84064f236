/* The allocation and the kernel, apart from their caller. */
#include "grid.h"
#include <stdlib.h>

void grid_allocate(struct grid *grid, int rows, int columns) {
    grid->rows = rows;
    grid->columns = columns;
    grid->values = malloc(sizeof(double) * rows * columns);
}

void grid_relax(struct grid *to, const struct grid *from) {
#pragma hpf independent
    for (int i = 1; i < to->rows - 1; i++)
        for (int j = 1; j < to->columns - 1; j++)
            AT(to, i, j) =
                0.25 * (AT(from, i - 1, j) + AT(from, i + 1, j) + AT(from, i, j - 1) + AT(from, i, j + 1));
}
