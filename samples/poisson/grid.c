/* Allocation. Each process gets only its own rows from this calloc. */
#include "grid.h"

#include <stdio.h>
#include <stdlib.h>

struct grid grid_create(int n) {
    struct grid grid;
    grid.n = n;
    grid.values = calloc((size_t)n * n, sizeof *grid.values);
    if (!grid.values) {
        perror("grid_create");
        exit(1);
    }
    return grid;
}

void grid_destroy(struct grid *grid) { free(grid->values); }
