// A symmetric result whose upper triangle is computed by a sum and mirrored into the lower one in the same
// loop.
#include <stdio.h>
#include <stdlib.h>

enum { SAMPLES = 1000, FEATURES = 900 };

int main(void) {
    double(*obs)[FEATURES] = malloc(SAMPLES * sizeof *obs);
    double(*gram)[FEATURES] = malloc(FEATURES * sizeof *gram);
#pragma hpf distribute obs[block][*], gram[block][*]

#pragma hpf independent
    for (int s = 0; s < SAMPLES; s++)
        for (int f = 0; f < FEATURES; f++)
            obs[s][f] = (s * 7 + f * 3) % 17 - 8;

#pragma hpf independent
    for (int p = 0; p < FEATURES; p++)
        for (int q = p; q < FEATURES; q++) {
            gram[p][q] = 0;
            for (int s = 0; s < SAMPLES; s++)
                gram[p][q] += obs[s][p] * obs[s][q];
            gram[q][p] = gram[p][q];
        }

    double check = 0;
#pragma hpf independent reduction(check)
    for (int p = 0; p < FEATURES; p++)
        for (int q = 0; q < FEATURES; q++)
            check += gram[p][q] * (1 + (p + 3 * q) % 11);
    printf("checksum %.0f\n", check);
    free(obs);
    free(gram);
    return 0;
}
