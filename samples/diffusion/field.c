/* Cubes behind tables of pointers, with an allocation for each row. Nothing here knows of directives. */
#include "diffusion.h"
#include <stdio.h>
#include <stdlib.h>

static void *zeros(size_t count, size_t size) {
    void *block = calloc(count, size);
    if (!block) {
        fputs("out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return block;
}

double ***field_create(int size) {
    double ***field = (double ***)zeros(size, sizeof *field);
    for (int x = 0; x < size; x++) {
        field[x] = (double **)zeros(size, sizeof **field);
        for (int y = 0; y < size; y++)
            field[x][y] = zeros(size, sizeof ***field);
    }
    return field;
}

void field_destroy(double ***field, int size) {
    for (int x = 0; x < size; x++) {
        for (int y = 0; y < size; y++)
            free(field[x][y]);
        free((void *)field[x]);
    }
    free((void *)field);
}
