// Gaussian elimination that finishes one row at a time, by subtracting multiples of all earlier ones; flat
// subscripts.
#include <stdio.h>
#include <stdlib.h>

static void eliminate(int order, double *matrix) {
    for (int r = 1; r < order; r++)
        for (int above = 0; above < r; above++) {
            matrix[r * order + above] /= matrix[above * order + above];
            for (int c = above + 1; c < order; c++)
                matrix[r * order + c] -= matrix[r * order + above] * matrix[above * order + c];
        }
}

int main(int argc, char **argv) {
    const int order = argc > 1 ? atoi(argv[1]) : 1600;
    double *matrix = malloc(sizeof *matrix * order * order);
#pragma hpf shape matrix[order][order]
#pragma hpf distribute matrix[block][*]

#pragma hpf independent
    for (int r = 0; r < order; r++)
        for (int c = 0; c < order; c++)
            matrix[r * order + c] = r == c ? order : 1.0 / (1 + (2 * r + c) % 7);

    eliminate(order, matrix);

    double check = 0;
    for (int r = 0; r < order; r++)
        check += matrix[r * order + r / 2] * (1 + r % 5);
    printf("checksum %.6f\n", check);
    free(matrix);
    return 0;
}
