// Each column is taken out of all later ones, but the arrays lie in blocks of rows.
#include <stdio.h>

enum { ROWS = 600, COLUMNS = 700 };
static double basis[ROWS][COLUMNS], overlap[COLUMNS][COLUMNS];
#pragma hpf distribute basis[block][*], overlap[block][*]

int main(void) {
#pragma hpf independent
    for (int r = 0; r < ROWS; r++)
        for (int c = 0; c < COLUMNS; c++)
            basis[r][c] = ((r * 13 + c * 29 + r * c) % 61 - 30) / 4096.0;
    for (int done = 0; done < COLUMNS; done++) {
#pragma hpf independent
        for (int c = done + 1; c < COLUMNS; c++) {
            overlap[done][c] = 0;
            for (int r = 0; r < ROWS; r++)
                overlap[done][c] += basis[r][done] * basis[r][c];
            for (int r = 0; r < ROWS; r++)
                basis[r][c] -= overlap[done][c] * basis[r][done];
        }
    }
    double largest = 0;
#pragma hpf independent reduction(largest)
    for (int r = 0; r < COLUMNS; r++)
        for (int c = r + 1; c < COLUMNS; c++)
            if (overlap[r][c] * (r + c) > largest)
                largest = overlap[r][c] * (r + c);
    printf("checksum %.12e\n", largest);
    return 0;
}
