/* A 3-D stencil with a residual, whose fields and extents are reached through struct pointers by a macro. */
#include <stdio.h>
#include <stdlib.h>

struct box {
    float *cell;
    int layers, nz, ny, nx;
#pragma hpf shape cell[layers][nz][ny][nx]
#pragma hpf distribute cell[*][block][*][*]
};
#define AT(f, l, z, y, x)                                                                                    \
    (f)->cell[(l) * (f)->nz * (f)->ny * (f)->nx + (z) * (f)->ny * (f)->nx + (y) * (f)->nx + (x)]

float damping = 0.75f;

void create(struct box *f, int layers, int n) {
    *f = (struct box){NULL, layers, n, n, 2 * n};
    f->cell = malloc(sizeof(float) * layers * n * n * 2 * n);
    for (int l = 0; l < layers; l++)
        for (int z = 0; z < f->nz; z++)
            for (int y = 0; y < f->ny; y++)
                for (int x = 0; x < f->nx; x++)
                    AT(f, l, z, y, x) =
                        layers > 1 ? 0.125f + 0.0078125f * ((l + x) % 4) : 1 + (z + 2 * y + x) % 8;
}

__attribute__((noinline)) float relax(struct box *next, struct box *now, struct box *weight,
                                      struct box *source) {
    int x, y, z, nz = now->nz, ny = now->ny, nx = now->nx;
    float around, change, residual = 0;
#pragma hpf independent reduction(residual)
    for (z = 1; z < nz - 1; z++)
        for (y = 1; y < ny - 1; y++)
            for (x = 1; x < nx - 1; x++) {
                around = AT(weight, 0, z, y, x) * (AT(now, 0, z - 1, y, x) + AT(now, 0, z + 1, y, x)) +
                         AT(weight, 1, z, y, x) * (AT(now, 0, z, y - 1, x) + AT(now, 0, z, y + 1, x)) +
                         AT(weight, 2, z, y, x) * (AT(now, 0, z, y, x - 1) + AT(now, 0, z, y, x + 1)) +
                         AT(source, 0, z, y, x);
                change = around - AT(now, 0, z, y, x);
                residual += change * change;
                AT(next, 0, z, y, x) = AT(now, 0, z, y, x) + damping * change;
            }
    return residual;
}

int main(int argc, char **argv) {
    int n = argc > 1 ? atoi(argv[1]) : 48;
    struct box u, v, weight, source;
    create(&u, 1, n), create(&v, 1, n), create(&weight, 3, n), create(&source, 1, n);
    float residual = 0;
    for (int step = 0; step < 400; step++)
        residual = relax(&v, &u, &weight, &source) + relax(&u, &v, &weight, &source);
    double sum = 0;
    for (int z = 0; z < n; z++)
        sum += AT(&u, 0, z, n / 2, z) * (z + 1);
    printf("checksum %.4e %d\n", sum, residual < 1);
    return 0;
}
