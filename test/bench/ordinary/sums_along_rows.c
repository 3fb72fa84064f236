// Power iteration on a Gram matrix that is never formed: each row gives a sum in its own order, and then adds
// to a vector.
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 900, COLUMNS = 700, STEPS = 500 };

int main(void) {
    double(*sample)[COLUMNS] = malloc(ROWS * sizeof *sample), *score = malloc(ROWS * sizeof *score);
#pragma hpf distribute sample[block][*], score[block]
    static double axis[COLUMNS], next[COLUMNS];
#pragma hpf independent
    for (int r = 0; r < ROWS; r++)
        for (int c = 0; c < COLUMNS; c++)
            sample[r][c] = (r * 3 + c * c) % 17 / 16.0;
    for (int c = 0; c < COLUMNS; c++)
        axis[c] = 1;
    for (int step = 0; step < STEPS; step++) {
#pragma hpf independent reduction(next)
        for (int r = 0; r < ROWS; r++) {
            score[r] = 0;
            for (int c = 0; c < COLUMNS; c++)
                score[r] += sample[r][c] * axis[c];
            for (int c = 0; c < COLUMNS; c++)
                next[c] += score[r] * sample[r][c];
        }
        const double first = next[0];
        for (int c = 0; c < COLUMNS; c++)
            axis[c] = next[c] / first, next[c] = 0;
    }
    printf("checksum %.6e\n", score[ROWS / 3] + axis[COLUMNS / 2]);
    free(sample), free(score);
    return 0;
}
