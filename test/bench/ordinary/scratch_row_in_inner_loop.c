// Every row of a distributed array is transformed through one shared scratch row, so only the inner loops are
// marked.
#include <stdio.h>
#include <stdlib.h>

enum { FRAMES = 24000, BANDS = 160 };

static void mix_bands(double sound[][BANDS], double mixer[][BANDS], double *spare) {
    for (int f = 0; f < FRAMES; f++) {
#pragma hpf independent
        for (int out = 0; out < BANDS; out++) {
            spare[out] = 0;
            for (int in = 0; in < BANDS; in++)
                spare[out] += sound[f][in] * mixer[in][out];
        }
#pragma hpf independent
        for (int out = 0; out < BANDS; out++)
            sound[f][out] = spare[out];
    }
}

int main(void) {
    double(*sound)[BANDS] = malloc(FRAMES * sizeof *sound);
#pragma hpf distribute sound[block][*]
    static double mixer[BANDS][BANDS], spare[BANDS];
    for (int in = 0; in < BANDS; in++)
        for (int out = 0; out < BANDS; out++)
            mixer[in][out] = (in * 5 + out * 3) % 7 - 3;
#pragma hpf independent
    for (int f = 0; f < FRAMES; f++)
        for (int b = 0; b < BANDS; b++)
            sound[f][b] = (f + b * b) % 9;

    mix_bands(sound, mixer, spare);

    double check = 0;
#pragma hpf independent reduction(check)
    for (int f = 0; f < FRAMES; f++)
        for (int b = 0; b < BANDS; b++)
            check += sound[f][b] * (1 + (f + 3 * b) % 11);
    printf("checksum %.0f\n", check);
    free(sound);
    return 0;
}
