// No process holds the whole of an array that a helper allocates row by row, and fills.
// MODES: mpi
// MAXRSS: 170
// TIME: 60
#include <stdio.h>
#include <stdlib.h>

static long ***box(int nx, int ny, int nz, long value) {
    long ***a = malloc(nx * sizeof *a);
    for (int i = 0; i < nx; i++) {
        a[i] = malloc(ny * sizeof **a);
        for (int j = 0; j < ny; j++) {
            a[i][j] = malloc(nz * sizeof ***a);
            for (int k = 0; k < nz; k++)
                a[i][j][k] = value;
        }
    }
    return a;
}

int main(void) {
    const int nx = 300, ny = 280, nz = 300;
    long ***a = box(nx, ny, nz, 3), sum = 0;
#pragma hpf distribute a[block][*][*]
#pragma hpf independent reduction(sum)
    for (int i = 0; i < nx; i++)
        for (int j = 0; j < ny; j++)
            for (int k = 0; k < nz; k++)
                sum += a[i][j][k] += (i + j + k) % 5;
    printf("%ld\n", sum);
    return 0;
}
