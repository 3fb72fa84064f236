/* All pairs of particles in neighboring cells; each cell records where its particles start. */
#include <stdio.h>
#include <stdlib.h>
enum { EACH = 96, NEAR = 9 };
struct cell {
    long start;
    int near[NEAR];
};
struct point {
    double x, y, z, w;
};

int main(int argc, char **argv) {
    int cells = argc > 1 ? atoi(argv[1]) : 2500;
    struct cell *cell = malloc(cells * sizeof *cell);
    struct point *at = malloc(sizeof *at * cells * EACH), *push = calloc((size_t)cells * EACH, sizeof *push);
#pragma hpf distribute cell[block], at[block], push[block]
    for (int c = 0; c < cells; c++) {
        cell[c].start = (long)c * EACH;
        for (int k = 0; k < NEAR; k++)
            cell[c].near[k] = (c + cells + k - NEAR / 2) % cells;
    }
    for (int p = 0; p < cells * EACH; p++)
        at[p] = (struct point){p % 7, p % 11, p % 13, 1 + p % 3};
#pragma hpf independent
    for (int c = 0; c < cells; c++) {
        struct point *mine = &at[cell[c].start], *out = &push[cell[c].start];
        for (int k = 0; k < NEAR; k++) {
            struct point *other = &at[cell[cell[c].near[k]].start];
            for (int a = 0; a < EACH; a++)
                for (int b = 0; b < EACH; b++) {
                    out[a].x += other[b].w * (mine[a].x - other[b].x);
                    out[a].y += other[b].w * (mine[a].y - other[b].y);
                    out[a].z += other[b].w * (mine[a].z - other[b].z);
                }
        }
    }
    double sum = 0;
#pragma hpf independent reduction(sum)
    for (int p = 0; p < cells * EACH; p++)
        sum += (push[p].x + 2 * push[p].y + 3 * push[p].z) * (1 + p % 5);
    printf("checksum %.0f\n", sum);
    return 0;
}
