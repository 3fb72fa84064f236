// Every usual way to build a `double ***` gives one array, whose extents the allocations tell.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __HPF__
#include <hpf.h>
#define SIZE(array, dim, expected) hpf_size(**(array), dim)
#else
#define SIZE(array, dim, expected) (long)(expected)
#endif

enum { NX = 12, NY = 7, NZ = 9 };

static double ***by_rows(int nx, int ny, int nz) {
    double ***a = malloc(nx * sizeof *a);
    for (int i = nx - 1; i >= 0; i--) {
        a[i] = malloc(ny * sizeof **a);
        for (int j = 0; j < ny; j++) {
            a[i][j] = malloc(nz * sizeof ***a);
            for (int k = 0; k < nz; k++)
                a[i][j][k] = i + j + k;
        }
    }
    return a;
}

static double **plane(int ny, int nz) {
    double **rows = malloc(ny * sizeof *rows), *cells = calloc((size_t)ny * nz, sizeof *cells);
    for (int j = 0; j < ny; j++, cells += nz)
        rows[j] = cells;
    return rows;
}

static double ***by_planes(int nx, int ny, int nz) {
    double ***a = malloc(nx * sizeof *a);
    for (int i = 0; i < nx; i++)
        a[i] = plane(ny, nz);
    return a;
}

static void three_blocks(double ****result, int nx, int ny, int nz) {
    double *cells = calloc((size_t)nx * ny * nz, sizeof *cells),
           **rows = malloc((size_t)nx * ny * sizeof *rows);
    *result = malloc(nx * sizeof **result);
    for (int i = 0; i < nx; i++) {
        (*result)[i] = rows + i * ny;
        for (int j = 0; j < ny; j++)
            (*result)[i][j] = &cells[(i * ny + j) * nz];
    }
}

static void *untyped(size_t nx, size_t ny, size_t nz, size_t each) {
    void ***a = malloc(nx * sizeof *a);
    for (size_t i = 0; i < nx; i++) {
        void **rows = malloc(ny * sizeof *rows);
        for (size_t j = 0; j < ny; j++) {
            char *row = malloc(nz * each);
            memset(row, 0, nz * each);
            rows[j] = row;
        }
        a[i] = rows;
    }
    return a;
}

static void smooth(double ***to, double ***from) {
#pragma hpf independent
    for (int i = 0; i < NX; i++)
        for (int j = 0; j < NY; j++)
            for (int k = 1; k < NZ - 1; k++)
                to[i][j][k] = (i > 0 ? from[i - 1][j][k] : 1) + from[(i + 1) % NX][j][k] +
                              (j + 1 < NY ? from[i][j + 1][k] : 2) + from[i][j][k - 1] - from[0][0][k];
}

static void show(double ***a) {
    double sum = 0;
    for (int i = 0; i < NX; i++)
        for (int j = 0; j < NY; j++)
            for (int k = 0; k < NZ; k++)
                sum += a[i][j][k] * (1 + (i + 3 * j + 5 * k) % 7);
    printf("%ld %ld %ld: %.0f\n", SIZE(a, 0, NX), SIZE(a, 1, NY), SIZE(a, 2, NZ), sum);
}

int main(void) {
    double ***a = by_rows(NX, NY, NZ), ***b = by_planes(NX, NY, NZ), ***c, ***d, ***e;
#pragma hpf distribute a[block][*][*], b[block][block][*], c[block][*][*], d[*][block][*]
#pragma hpf align e[i][j][k] with a[i][j][k]
    three_blocks(&c, NX, NY, NZ);
    d = untyped(NX, NY, NZ, sizeof ***d);
    e = malloc(NX * sizeof *e);
    e[0] = malloc(NX * NY * sizeof **e);
    e[0][0] = calloc(NX * NY * NZ, sizeof ***e);
    for (int i = 0; i < NX; i++) {
        e[i] = e[0] + i * NY;
        for (int j = 0; j < NY; j++)
            e[i][j] = e[0][0] + (i * NY + j) * NZ;
    }
    smooth(b, a);
    smooth(c, b);
    smooth(d, c);
    smooth(e, d);
    for (int i = 1; i < NX; i++)
        for (int j = 1; j < NY; j++)
            for (int k = 0; k < NZ; k++)
                a[i][j][k] = (a[i - 1][j][k] - a[i][j - 1][k]) + e[i][j][k];
    double ***all[] = {a, b, c, d, e};
    for (int k = 0; k < 5; k++)
        show(all[k]);

    /* Pointers may change places. */
    double **first = a[1], *row = c[2][3];
    a[1] = a[NX - 2], a[NX - 2] = first;
    c[2][3] = c[9][1], c[9][1] = row;
    smooth(c, a);
    show(c);
    for (int i = 0; i < NX; i++) {
        for (int j = 0; j < NY; j++)
            free(a[i][j]), free(d[i][j]);
        free(b[i][0]);
        free(a[i]), free(b[i]), free(d[i]);
    }
    free(c[0][0]), free(c[0]), free(e[0][0]), free(e[0]);
    for (int k = 0; k < 5; k++)
        free(all[k]);
    return 0;
}
