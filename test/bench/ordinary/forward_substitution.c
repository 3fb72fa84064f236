// Forward substitution for several right-hand sides in turn, with the triangle distributed by rows.
#include <stdio.h>
#include <stdlib.h>

enum { ORDER = 3000, SOLVES = 60 };

int main(void) {
    double(*tri)[ORDER] = malloc(ORDER * sizeof *tri);
    double *value = malloc(ORDER * sizeof *value);
#pragma hpf distribute tri[block][*], value[block]

#pragma hpf independent
    for (int r = 0; r < ORDER; r++) {
        value[r] = 1 + r % 5;
        for (int c = 0; c < ORDER; c++)
            tri[r][c] = (r * 3 + c) % 7 / (300.0 * ORDER);
    }

    for (int solve = 0; solve < SOLVES; solve++)
        for (int r = 1; r < ORDER; r++)
            for (int c = 0; c < r; c++)
                value[r] -= tri[r][c] * value[c];

    double check = 0;
    for (int r = 0; r < ORDER; r++)
        check += value[r] * (1 + r % 7);
    printf("checksum %.6f\n", check);
    free(tri);
    free(value);
    return 0;
}
