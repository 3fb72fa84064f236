// A pass across a large array gathers it in slices, and sends each back before it takes the next.
// MODES: mpi hybrid
#include <stdio.h>

enum { PLANES = 61, ROWS = 203, COLUMNS = 300 };
static long field[PLANES][ROWS][COLUMNS], other[PLANES][ROWS][COLUMNS];
#pragma hpf distribute field[block][*][*], other[cyclic][*][*]

static void pass(long in[PLANES][ROWS][COLUMNS], long out[PLANES][ROWS][COLUMNS]) {
#pragma hpf independent
    for (int j = 1; j < ROWS - 1; j += 2) {
        long line[PLANES];
        for (int i = 0; i < COLUMNS; i++) {
            for (int k = 0; k < PLANES; k++)
                line[k] = in[k][j][i] + in[k][j + 1][i];
            for (int k = 0; k < PLANES; k++)
                if (line[k] % 3)
                    out[k][j][i] = line[PLANES - 1 - k] - in[k][j][i];
        }
    }
}

int main(void) {
    long sum = 0;
    for (int step = 0; step < 2; step++) {
#pragma hpf independent
        for (int k = 0; k < PLANES; k++)
            for (int j = 0; j < ROWS; j++)
                for (int i = 0; i < COLUMNS; i++)
                    field[k][j][i] += (7 * k + 3 * j + i) % 23;
        pass(field, step ? other : field);
    }
#pragma hpf independent reduction(sum)
    for (int k = 0; k < PLANES; k++)
        for (int j = 0; j < ROWS; j++)
            for (int i = 0; i < COLUMNS; i++)
                sum += (field[k][j][i] + 5 * other[k][j][i]) * (1 + (k + 2 * j + 3 * i) % 11);
    printf("%ld\n", sum);
    return 0;
}
