/* Several fields stacked in one flat array with ghost rows: the field loop is outermost, one branch updates
 * the rates in place, and the ghost rows are refilled in each step. */
#include <stdio.h>
#include <stdlib.h>
enum { FIELDS = 4, G = 2 };
int rows, cols, forced;
double *q, *rate;
#pragma hpf shape q[FIELDS][rows + 2 * G][cols + 2 * G], rate[FIELDS][rows][cols]
#pragma hpf distribute q[*][block][*], rate[*][block][*]
#define Q(f, r, c) q[(f) * (rows + 2 * G) * (cols + 2 * G) + (r) * (cols + 2 * G) + (c)]

int main(int argc, char **argv) {
    rows = argc > 1 ? atoi(argv[1]) : 100, cols = 2 * rows, forced = argc > 2;
    q = malloc(sizeof *q * FIELDS * (rows + 2 * G) * (cols + 2 * G));
    rate = malloc(sizeof *rate * FIELDS * rows * cols);
    for (int f = 0; f < FIELDS; f++)
        for (int r = 0; r < rows + 2 * G; r++)
            for (int c = 0; c < cols + 2 * G; c++)
                Q(f, r, c) = (f + 3 * r + c) % 16;
    for (int step = 0; step < 4000; step++) {
#pragma hpf independent
        for (int f = 0; f < FIELDS; f++)
            for (int c = 0; c < cols + 2 * G; c++) {
                Q(f, G - 1, c) = Q(f, G, c);
                Q(f, rows + G, c) = Q(f, rows + G - 1, c);
            }
#pragma hpf independent
        for (int f = 0; f < FIELDS; f++)
            for (int r = 0; r < rows; r++)
                for (int c = 0; c < cols; c++)
                    rate[f * rows * cols + r * cols + c] =
                        Q(f, r + G - 1, c + G) + Q(f, r + G + 1, c + G) - 2 * Q(f, r + G, c + G);
#pragma hpf independent
        for (int f = 0; f < FIELDS; f++)
            for (int r = 0; r < rows; r++)
                for (int c = 0; c < cols; c++) {
                    if (forced && f == 2)
                        rate[2 * rows * cols + r * cols + c] += 0.001 * c;
                    Q(f, r + G, c + G) += 0.125 * rate[f * rows * cols + r * cols + c];
                }
    }
    double sum = 0;
    for (int f = 0; f < FIELDS; f++)
        for (int r = 0; r < rows; r++)
            for (int c = 0; c < cols; c++)
                sum += Q(f, r + G, c + G) * (1 + (f + r + 2 * c) % 5);
    printf("checksum %.8e\n", sum);
    return 0;
}
