// Cells gather rows and members through their corners, and add into rows of nodes behind a changing mask.
// ARGS: 53 19
// ARGS: 2 7
// ARGS: 40 1
#include <stdio.h>
#include <stdlib.h>

struct cell {
    int corner[3];
    double size;
};
struct node {
    double mass;
    int kind;
};

int main(int argc, char **argv) {
    int cells = argc > 2 ? atoi(argv[1]) : 53, n = argc > 2 ? atoi(argv[2]) : 19, width = 5;
    struct cell *cell = malloc(cells * sizeof *cell);
    struct node node[n];
    double place[n][2], force[n][2], wide[n][width], grid[n][width];
#pragma hpf distribute cell[block], node[cyclic(2)], place[block][*], force[block][*]
#pragma hpf distribute wide[cyclic][*], grid[block][block]

#pragma hpf independent
    for (int c = 0; c < cells; c++)
        cell[c] = (struct cell){{c % n, (c * c + 1) % n, (7 * c + 3) % n}, 0};
#pragma hpf independent
    for (int i = 0; i < n; i++) {
        node[i] = (struct node){i % 5 + 1, i % 3};
        place[i][0] = i % 7, place[i][1] = i % 4;
        force[i][0] = force[i][1] = i;
        for (int j = 0; j < width; j++)
            wide[i][j] = i + 3 * j, grid[i][j] = i * j;
    }

    for (int step = 0; step < 6; step++) {
        double total = 0;
#pragma hpf independent reduction(force, total)
        for (int c = 0; c < cells; c++) {
            const struct cell *own = &cell[c];
            double size = 0;
            for (int a = 0; a < 3; a++) {
                int i = own->corner[a], k = own->corner[(a + 1) % 3];
                const struct node *p = &node[i];
                double apart = place[i][0] - place[k][0] + place[i][1] - place[k][1];
                size += p->mass * node[k].kind;
                for (int j = 0; j < width; j++)
                    size += wide[k][j] - grid[i][j];
                if (apart > 2)
                    continue;
                for (int d = 0; d < 2; d++) {
                    force[i][d] += apart + d;
                    force[k][d] -= p->mass;
                }
            }
            cell[c].size = size;
            total += size;
        }
#pragma hpf independent
        for (int i = 0; i < n; i++)
            place[i][step % 2] = (long)force[i][0] % 6;
        // Wider shadows move the rows of a section.
        if (step == 2) {
#pragma hpf independent reduction(total)
            for (int i = 0; i < n; i++)
                for (int j = 1; j < width; j++)
                    total += grid[i][j - 1] * grid[i][j];
        }
        if (step == 3)
            cell[cells - 1].corner[1] = 0;
        printf("%g\n", total);
    }
    for (int i = 0; i < n; i++)
        printf("%d: %g %g\n", i, force[i][0], force[i][1]);
    free(cell);
    return 0;
}
