// A window takes memory only where elements are named, also if it spans the whole array and moves in every
// step. Single elements all over a large array get slots instead.
// MODES: mpi
// MAXRSS: 110
#include <stdio.h>

enum { ROWS = 24000, WIDTH = 1000, SAMPLES = 1200, STEPS = 24 };
static double image[ROWS * WIDTH], sum[SAMPLES];
static int start[SAMPLES];
#pragma hpf distribute image[block], sum[block], start[block]

int main(void) {
#pragma hpf independent
    for (int k = 0; k < ROWS * WIDTH; k++)
        image[k] = 1 + k % 9;
    for (int step = 0; step < STEPS; step++) {
#pragma hpf independent
        for (int s = 0; s < SAMPLES; s++)
            start[s] = (s * 83 + step * 7001) % ROWS * WIDTH;
#pragma hpf independent on home(sum[s])
        for (int s = 0; s < SAMPLES; s++)
            for (int k = 0; k < WIDTH; k++)
                sum[s] += image[start[s] + k];
    }
#pragma hpf independent on home(sum[s])
    for (int s = 0; s < SAMPLES; s++)
        for (int k = 0; k < 200; k++)
            sum[s] += image[(start[s] + k * 119993) % (ROWS * WIDTH)];
    double total = 0;
    for (int s = 0; s < SAMPLES; s++)
        total += sum[s] * (1 + s % 7);
    printf("%.17g\n", total);
    return 0;
}
