/* A grid that is stored flat, in a struct. */
#ifndef GRID_H
#define GRID_H

struct grid {
    int rows, columns;
    double *values;
#pragma hpf shape values[rows][columns]
#pragma hpf distribute values[block][*]
};

#define AT(g, i, j) ((g)->values[(i) * (g)->columns + (j)])

void grid_allocate(struct grid *grid, int rows, int columns);
void grid_relax(struct grid *to, const struct grid *from);

#endif
