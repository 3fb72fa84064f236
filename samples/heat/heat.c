/* Heat spreads over a plate from three heaters: a stencil on rows in blocks.
 *
 * Each process holds a block of rows, and gets its neighbors' edge rows in every step. Nothing below says
 * so: the messages are derived from the subscripts.
 *
 *     heat [SIZE [STEPS [PICTURE.bmp]]]
 */
#include "picture.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* Whether the point (x, y) of the unit square is heated: a disc, a ring and a bar. */
static int is_heater(double x, double y) {
    double disc = hypot(x - 0.28, y - 0.68), ring = hypot(x - 0.68, y - 0.62);
    return disc < 0.07 || fabs(ring - 0.15) < 0.012 || (fabs(x - 0.5) < 0.3 && fabs(y - 0.22) < 0.012);
}

static double now(void) {
    struct timespec t;
    timespec_get(&t, TIME_UTC);
    return t.tv_sec + 1e-9 * t.tv_nsec;
}

int main(int argc, char **argv) {
    const int n = argc > 1 ? atoi(argv[1]) : 600, steps = argc > 2 ? atoi(argv[2]) : 4000;
    if (n < 3 || n > 30000 || steps < 0) {
        fprintf(stderr, "usage: heat [SIZE [STEPS [PICTURE.bmp]]], with a size from 3 to 30000\n");
        return 2;
    }

    double(*u)[n] = calloc(n, sizeof *u), (*v)[n] = calloc(n, sizeof *v);
    float(*power)[n] = calloc(n, sizeof *power);
#pragma hpf distribute u[block][*], v[block][*], power[block][*]
    if (!u || !v || !power) {
        perror("heat");
        return 1;
    }

#pragma hpf independent
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            power[i][j] = is_heater((j + 0.5) / n, (i + 0.5) / n);

    const double start = now();
    for (int step = 0; step < steps; step++) {
#pragma hpf independent
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                v[i][j] =
                    0.2 * (u[i][j] + u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) + power[i][j];
        double(*t)[n] = u;
        u = v;
        v = t;
    }
    const double seconds = now() - start;

    double total = 0, hottest = 0;
#pragma hpf independent reduction(total, hottest)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            total += u[i][j];
            hottest = fmax(hottest, u[i][j]);
        }
    printf("mean %.6f, hottest %.6f\n", total / n / n, hottest);
    printf("%.3f s\n", seconds);

    /* Ordinary code may read any element, and the file is written once. */
    if (argc > 3) {
        FILE *picture = picture_open(argv[3], n);
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                picture_put(picture, hottest > 0 ? sqrt(u[i][j] / hottest) : 0);
        picture_close(picture, argv[3]);
    }
    free(u);
    free(v);
    free(power);
    return 0;
}
