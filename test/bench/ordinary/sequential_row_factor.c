// An LDL' factorization row by row: dot products of the current row with earlier rows, and no independent
// loop.
#include <stdio.h>
#include <stdlib.h>

enum { ORDER = 1500 };

int main(void) {
    double(*low)[ORDER] = malloc(ORDER * sizeof *low);
#pragma hpf distribute low[block][*]
    static double pivot[ORDER];

#pragma hpf independent
    for (int r = 0; r < ORDER; r++)
        for (int c = 0; c < ORDER; c++)
            low[r][c] = r == c ? ORDER : 1.0 / (1 + (r + c) % 9);

    for (int r = 0; r < ORDER; r++) {
        for (int c = 0; c < r; c++)
            for (int t = 0; t < c; t++)
                low[r][c] -= low[r][t] * low[c][t];
        pivot[r] = low[r][r];
        for (int c = 0; c < r; c++) {
            double scaled = low[r][c] / pivot[c];
            pivot[r] -= scaled * low[r][c];
            low[r][c] = scaled;
        }
    }

    double check = 0;
    for (int r = 0; r < ORDER; r++)
        check += pivot[r] * (1 + r % 5) + low[r][r / 2];
    printf("checksum %.4f\n", check);
    free(low);
    return 0;
}
