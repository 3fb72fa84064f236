/* A square grid of values, stored flat. The directives stand with the member, so every file that includes
 * this header knows the mapping, and prototypes need none. */
#ifndef GRID_H
#define GRID_H

struct grid {
    int n;
    double *values;
#pragma hpf shape values[n][n]
#pragma hpf distribute values[block][*]
};

#define AT(g, i, j) ((g)->values[(i) * (g)->n + (j)])

/* All zero. Exits if there is no memory. */
struct grid grid_create(int n);
void grid_destroy(struct grid *grid);

#endif
