// One filter runs along the planes of a large field and then across them, in turn, both times in place.
#include <stdio.h>

enum { N = 128, WIDE = 16, ROUNDS = 12, STEPS = 10 };
static double field[N][N][2 * N];
#pragma hpf distribute field[block][*][*]

static void filter(double pencil[N][WIDE]) {
    for (int round = 0; round < ROUNDS; round++)
        for (int k = 1; k < N; k++)
            for (int w = 0; w < WIDE; w++)
                pencil[k][w] = 0.75 * pencil[k][w] + 0.25 * pencil[k - 1][w];
}

int main(void) {
#pragma hpf independent
    for (int z = 0; z < N; z++)
        for (int y = 0; y < N; y++)
            for (int x = 0; x < 2 * N; x++)
                field[z][y][x] = (5 * z + 3 * y + x) % 23;
    for (int step = 0; step < STEPS; step++) {
#pragma hpf independent
        for (int z = 0; z < N; z++)
            for (int x = 0; x < 2 * N; x += WIDE) {
                double pencil[N][WIDE];
                for (int y = 0; y < N; y++)
                    for (int w = 0; w < WIDE; w++)
                        pencil[y][w] = field[z][y][x + w];
                filter(pencil);
                for (int y = 0; y < N; y++)
                    for (int w = 0; w < WIDE; w++)
                        field[z][N - 1 - y][x + w] = pencil[y][w];
            }
#pragma hpf independent
        for (int y = 0; y < N; y++)
            for (int x = 0; x < 2 * N; x += WIDE) {
                double pencil[N][WIDE];
                for (int z = 0; z < N; z++)
                    for (int w = 0; w < WIDE; w++)
                        pencil[z][w] = field[z][y][x + w];
                filter(pencil);
                for (int z = 0; z < N; z++)
                    for (int w = 0; w < WIDE; w++)
                        field[N - 1 - z][y][x + w] = pencil[z][w];
            }
    }
    printf("checksum %.12e\n", field[3][5][7] + field[N - 2][N / 2][N]);
    return 0;
}
