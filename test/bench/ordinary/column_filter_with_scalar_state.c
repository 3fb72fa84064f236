// A recursive filter down each column of an image that lies by rows; its state is kept in scalars.
#include <stdio.h>
#include <stdlib.h>

enum { HEIGHT = 2500, WIDTH = 3000, PASSES = 6 };

int main(void) {
    float(*raw)[WIDTH] = malloc(HEIGHT * sizeof *raw), (*smooth)[WIDTH] = malloc(HEIGHT * sizeof *smooth);
#pragma hpf distribute raw[block][*], smooth[block][*]

#pragma hpf independent
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            raw[y][x] = (y * 13 + x * 29) % 256;

    for (int pass = 0; pass < PASSES; pass++) {
#pragma hpf independent
        for (int x = 0; x < WIDTH; x++) {
            float level = 0, trend = 0;
            for (int y = 0; y < HEIGHT; y++) {
                smooth[y][x] = 0.5f * raw[y][x] + 0.5f * level + 0.25f * trend;
                trend = smooth[y][x] - level;
                level = smooth[y][x];
            }
        }
#pragma hpf independent
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                raw[y][x] = 0.5f * (raw[y][x] + smooth[y][x]);
    }

    long check = 0;
#pragma hpf independent reduction(check)
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            check += (long)raw[y][x] * (1 + (y + 2 * x) % 7);
    printf("checksum %ld\n", check);
    free(raw);
    free(smooth);
    return 0;
}
