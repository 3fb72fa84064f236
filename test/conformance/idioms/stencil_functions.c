// Functions that take indices, and read a global array, a matrix, or a flat array with them.
// ARGS: 13 11
// ARGS: 3 4
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 17, COLUMNS = 12 };
static int world[ROWS][COLUMNS], next[ROWS][COLUMNS];
#pragma hpf distribute world[block][block], next[block][block]

static int around(int i, int j) {
    int sum = 0;
    for (int di = -1; di <= 1; di++)
        for (int dj = -1; dj <= 1; dj++)
            if (di || dj)
                sum += world[(i + di + ROWS) % ROWS][(j + dj + COLUMNS) % COLUMNS];
    return sum;
}

static long laplacian(int m, long u[][m], int i, int j) {
    const long *row = u[i];
    return u[i - 1][j] + u[i + 1][j] + row[j - 1] + row[j + 1] - 4 * row[j];
}

static long at(const long *u, int n, int m, int j, int i) {
    if (j < 0 || j >= n || i < 0 || i >= m)
        return 0;
    return u[j * m + i];
}

int main(int argc, char **argv) {
    int n = argc > 2 ? atoi(argv[1]) : 13, m = argc > 2 ? atoi(argv[2]) : 11;
    long u[n][m], v[n][m], *flat = malloc(sizeof u), total = 0;
#pragma hpf shape flat[n][m]
#pragma hpf distribute u[block][block], v[block][block], flat[cyclic][*]
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            world[i][j] = i * j % 7;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            flat[i * m + j] = v[i][j] = u[i][j] = (i * i + 5 * j) % 23;

#pragma hpf independent
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            next[i][j] = around(i, j);
#pragma hpf independent
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < m - 1; j++)
            v[i][j] = laplacian(m, u, i, j) + at(flat, n, m, i - 2, j) - 2 * at(flat, n, m, i, j + 3);
    // The function sees what the same iteration has just stored.
#pragma hpf independent reduction(total)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            u[i][j] = flat[i * m + j] += v[i][j];
            total += at(flat, n, m, i, j) * (i + 1);
        }
#pragma hpf independent reduction(total)
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < m - 1; j++)
            total += laplacian(m, v, i, j) * j;

    printf("%ld\n", total);
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            printf("%d%c", next[i][j], j + 1 < COLUMNS ? ' ' : '\n');
    free(flat);
    return 0;
}
