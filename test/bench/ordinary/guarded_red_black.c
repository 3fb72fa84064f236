// Red-black relaxation in three dimensions, with the color chosen by a parity test in the innermost loop.
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    int n = argc > 1 ? atoi(argv[1]) : 130, sweeps = argc > 2 ? atoi(argv[2]) : 40;
    double(*phi)[n][n] = calloc(n, sizeof *phi), (*rho)[n][n] = calloc(n, sizeof *rho);
#pragma hpf distribute phi[block][*][*], rho[block][*][*]
#pragma hpf independent
    for (int x = 0; x < n; x++)
        for (int y = 0; y < n; y++)
            for (int z = 0; z < n; z++)
                rho[x][y][z] = (x * 7 + y * 3 + z) % 11 - 4;
    for (int s = 0; s < sweeps; s++)
        for (int color = 0; color < 2; color++) {
#pragma hpf independent
            for (int x = 1; x < n - 1; x++)
                for (int y = 1; y < n - 1; y++)
                    for (int z = 1; z < n - 1; z++)
                        if ((x + y + z) % 2 == color)
                            phi[x][y][z] =
                                (rho[x][y][z] + phi[x - 1][y][z] + phi[x + 1][y][z] + phi[x][y - 1][z] +
                                 phi[x][y + 1][z] + phi[x][y][z - 1] + phi[x][y][z + 1]) *
                                0.125;
        }
    double check = 0;
#pragma hpf independent reduction(check)
    for (int x = 0; x < n; x++)
        for (int y = 0; y < n; y++)
            for (int z = 0; z < n; z++)
                check += phi[x][y][z] * ((x + 2 * y + 3 * z) % 7 + 1);
    printf("%.9e\n", check);
}
