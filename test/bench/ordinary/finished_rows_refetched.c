// Each new row is a combination of all finished rows of the same array; the loop over its columns is
// independent.
#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 1000, CELLS = 1000 };

int main(void) {
    double(*history)[CELLS] = calloc(STEPS, sizeof *history);
#pragma hpf distribute history[block][*]
    static double fading[STEPS];
    for (int age = 0; age < STEPS; age++)
        fading[age] = 1.0 / ((age + 1.0) * (age + 2.0));
    for (int c = 0; c < CELLS; c++)
        history[0][c] = 1 + c % 13;

    for (int now = 1; now < STEPS; now++) {
#pragma hpf independent
        for (int c = 0; c < CELLS; c++)
            for (int past = 0; past < now; past++)
                history[now][c] += fading[now - 1 - past] * history[past][c];
    }

    double check = 0;
    for (int c = 0; c < CELLS; c++)
        check += (history[STEPS - 1][c] + history[STEPS / 3][c]) * (1 + c % 7);
    printf("checksum %.6f\n", check);
    free(history);
    return 0;
}
