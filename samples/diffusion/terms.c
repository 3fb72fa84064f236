/* The terms of the equation, for one cell. */
#include "diffusion.h"

double laplacian(double ***field, int x, int y, int z) {
    return field[x - 1][y][z] + field[x + 1][y][z] + field[x][y - 1][z] + field[x][y + 1][z] +
           field[x][y][z - 1] + field[x][y][z + 1] - 6 * field[x][y][z];
}
