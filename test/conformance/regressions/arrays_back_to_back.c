// A pointer just past the end of one array may be the start of the next, and still names the first.
//
// CFLAGS: -O2
#include <stdio.h>

enum { ROWS = 16, COLUMNS = 64 };
static double a[ROWS][COLUMNS], b[ROWS][COLUMNS];
#pragma hpf distribute a[block][*], b[block][*]

static void shift(double (*to)[COLUMNS], double (*end)[COLUMNS]) {
#pragma hpf independent
    for (int i = 0; i < ROWS; i++)
        for (int j = 1; j < COLUMNS; j++)
            to[i][j] = end[i - ROWS][j - 1] + i;
}

int main(void) {
    shift(a, a + ROWS);
    shift(b, b + ROWS);
    printf("%g %g\n", a[3][COLUMNS - 1], b[ROWS - 1][COLUMNS - 1]);
    return 0;
}
