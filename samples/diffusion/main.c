/* Diffusion in a cube, as a program of several files with `double ***`. One line says how the cubes lie.
 *
 *     hpfcc -mode=mpi -O3 main.c field.c solver.c terms.c -lm -o diffusion && hpfrun -n 2 ./diffusion [size]
 */
#include "diffusion.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 50 };

int main(int argc, char **argv) {
    const long asked = argc > 1 ? strtol(argv[1], NULL, 10) : 64;
    if (asked < 3 || asked > 4096) {
        fputs("the size must be from 3 to 4096\n", stderr);
        return EXIT_FAILURE;
    }
    const int size = (int)asked;
    const double rate = 0.125;
    double ***now = field_create(size), ***next = field_create(size);
#pragma hpf distribute now[block][*][*], next[block][*][*]

    set_wave(now, size);
    const double before = norm(now, size);
    for (int step = 0; step < STEPS; step++) {
        diffuse(next, now, size, rate);
        double ***old = now;
        now = next;
        next = old;
    }

    /* The wave keeps its shape, and each step shrinks it by a known factor. */
    const double decay = norm(now, size) / before;
    const double exact = pow(1 - 6 * rate * (1 - cos(acos(-1) / (size - 1))), STEPS);
    const int is_right = fabs(decay - exact) <= 1e-9 * exact;
    printf("the wave has decayed to %.6g: %s\n", decay, is_right ? "right" : "wrong");
    field_destroy(now, size);
    field_destroy(next, size);
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
