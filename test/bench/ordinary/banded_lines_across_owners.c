// Five-diagonal systems along the distributed dimension. Their coefficients pass through a scratch line, and
// the elimination updates the two rows ahead.
#include <stdio.h>

enum { N = 48, STEPS = 300 };
static double band[3][N][N][N], load[N][N][N], speed[N][N][N], line[N];
#pragma hpf distribute band[*][block][*][*], load[block][*][*], speed[block][*][*]

static void assemble(void) {
    for (int y = 0; y < N; y++)
        for (int z = 0; z < N; z++) {
            for (int x = 0; x < N; x++)
                line[x] = 1 / (4 + speed[x][y][z]);
            for (int x = 1; x < N - 1; x++) {
                band[0][x][y][z] = 2 + line[x];
                band[1][x][y][z] = line[x - 1];
                band[2][x][y][z] = 0.25 * line[x + 1];
            }
        }
}

static void eliminate(void) {
    for (int x = 1; x < N - 3; x++)
#pragma hpf independent
        for (int y = 0; y < N; y++)
            for (int z = 0; z < N; z++) {
                const double inverse = 1 / band[0][x][y][z];
                load[x][y][z] = (load[x][y][z] + 1) * inverse;
                band[0][x + 1][y][z] -= band[1][x + 1][y][z] * inverse;
                load[x + 1][y][z] -= band[1][x + 1][y][z] * load[x][y][z];
                load[x + 2][y][z] -= band[2][x + 2][y][z] * load[x][y][z];
            }
}

int main(void) {
#pragma hpf independent
    for (int x = 0; x < N; x++)
        for (int y = 0; y < N; y++)
            for (int z = 0; z < N; z++)
                speed[x][y][z] = (3 * x + 5 * y + z) % 7;
    for (int step = 0; step < STEPS; step++) {
        assemble();
        eliminate();
    }
    double check = 0;
#pragma hpf independent reduction(check)
    for (int x = 0; x < N; x++)
        for (int y = 0; y < N; y++)
            for (int z = 0; z < N; z++)
                check += load[x][y][z] * (1 + (x + 2 * y + 3 * z) % 5);
    printf("checksum %.4f\n", check);
    return 0;
}
