/* The loops over a cube. Its faces stay 0. */
#include "diffusion.h"
#include <math.h>

void set_wave(double ***field, int size) {
    const double step = acos(-1) / (size - 1);
#pragma hpf independent
    for (int x = 1; x < size - 1; x++)
        for (int y = 1; y < size - 1; y++)
            for (int z = 1; z < size - 1; z++)
                field[x][y][z] = sin(x * step) * sin(y * step) * sin(z * step);
}

void diffuse(double ***next, double ***now, int size, double rate) {
#pragma hpf independent
    for (int x = 1; x < size - 1; x++)
        for (int y = 1; y < size - 1; y++)
            for (int z = 1; z < size - 1; z++)
                next[x][y][z] = now[x][y][z] + rate * laplacian(now, x, y, z);
}

double norm(double ***field, int size) {
    double squares = 0;
#pragma hpf independent reduction(squares)
    for (int x = 0; x < size; x++)
        for (int y = 0; y < size; y++)
            for (int z = 0; z < size; z++)
                squares += field[x][y][z] * field[x][y][z];
    return sqrt(squares);
}
