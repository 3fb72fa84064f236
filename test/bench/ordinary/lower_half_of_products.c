// The lower half of a table of overlaps, added up feature by feature. Rows get longer, and the inner loop
// reads down a column.
#include <stdio.h>

enum { ITEMS = 800, FEATURES = 900 };

static double feature[ITEMS][FEATURES], overlap[ITEMS][ITEMS];
#pragma hpf distribute overlap[block][*]

int main(void) {
    for (int p = 0; p < ITEMS; p++)
        for (int f = 0; f < FEATURES; f++)
            feature[p][f] = (p * f + p) % 13 - 6;
#pragma hpf independent
    for (int p = 0; p < ITEMS; p++)
        for (int f = 0; f < FEATURES; f++)
            for (int q = 0; q <= p; q++)
                overlap[p][q] += feature[p][f] * feature[q][f];
    double check = 0;
    for (int p = 0; p < ITEMS; p += 7)
        check += overlap[p][p / 2] * (1 + p % 5);
    printf("checksum %.1f\n", check);
    return 0;
}
