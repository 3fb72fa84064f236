// A periodic stencil whose neighbors are named by locals, in a function that gets both grids, on grids that
// fit the cache.
#include <stdio.h>

enum { SIDE = 600, ROUNDS = 500 };

static double level[SIDE][SIDE], spare[SIDE][SIDE];
#pragma hpf distribute level[block][*], spare[block][*]

static void spread(double out[SIDE][SIDE], double in[SIDE][SIDE]) {
#pragma hpf independent
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            int up = (y + SIDE - 1) % SIDE, down = (y + 1) % SIDE;
            int left = (x + SIDE - 1) % SIDE, right = (x + 1) % SIDE;
            out[y][x] = 0.5 * in[y][x] + 0.2 * in[up][x] + 0.1 * in[down][x] + 0.15 * in[y][left] +
                        0.05 * in[y][right];
        }
}

int main(void) {
#pragma hpf independent
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            level[y][x] = (y * 5 + x * 11) % 23;
    for (int round = 0; round < ROUNDS; round++) {
        spread(spare, level);
        spread(level, spare);
    }
    double check = 0;
#pragma hpf independent reduction(check)
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            check += level[y][x] * (1 + (y + 3 * x) % 7);
    printf("checksum %.3f\n", check);
    return 0;
}
