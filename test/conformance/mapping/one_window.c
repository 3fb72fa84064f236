// Several references to one written array, which an iteration must all see in order: a mirrored store, a
// pivot, even and odd rows, two planes, aliased arguments and a branch that hardly runs. Private values join
// the statements, so that no nest is split.
// ARGS: 23 1
// ARGS: 8 0
// ARGS: 2 1
#include <stdio.h>
#include <stdlib.h>

static int n, forced;

static void fill(long a[n][n], int seed) {
#pragma hpf independent
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            a[i][j] = (i * 31 + j * 17 + seed) % 29;
}

static void show(const char *name, long a[n][n]) {
    long sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            sum += a[i][j] % 10007 * (1 + (3 * i + 5 * j) % 13);
    printf("%s %ld\n", name, sum);
}

static void mirror(long a[n][n]) {
#pragma hpf independent
    for (int i = 0; i < n; i++)
        for (int j = i; j < n; j++) {
            const long old = a[i][j]++;
            a[j][i] += 2 * old;
            a[i][j] += a[j][i];
        }
}

static void mirror_flat(long *a) {
#pragma hpf independent
    for (int i = n - 1; i >= 0; i--)
        for (int j = 0; j <= i; j++)
            a[j * n + i] += a[i * n + j] += 3;
}

static void eliminate(long a[n][n]) {
    for (int k = 0; k < n; k += 3) {
#pragma hpf independent
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                if (i != k)
                    a[i][j] = (a[i][j] + 2 * a[k][j]) % 1009;
#pragma hpf independent
        for (int j = 0; j < n; j++)
            for (int i = 0; i < n; i++)
                if (j != k)
                    a[i][j] = (3 * a[i][j] + a[i][k]) % 1013;
    }
}

static void refine(long fine[n][n], long coarse[n][n]) {
#pragma hpf independent
    for (int i = 0; i < n / 2; i++)
        for (int j = 0; j < n / 2; j++) {
            const long first = fine[2 * i][2 * j] += coarse[i][j];
            fine[2 * i + 1][2 * j] += first;
            fine[2 * i + 1][2 * j + 1] = fine[2 * i + 1][2 * j] + fine[2 * i][2 * j + 1];
            fine[2 * i][2 * j + 1] -= fine[2 * i + 1][2 * j + 1] + first;
        }
}

static void planes(long a[n][n], int one, int other) {
#pragma hpf independent
    for (int j = 0; j < n; j++) {
        const long kept = a[one][j]++;
        a[other][j] += kept;
        for (int i = other; i <= other; i++)
            a[i][j] *= 3;
        a[one][j] += a[other][j] + kept;
    }
}

static void columns(long in[n][n], long out[n][n]) {
#pragma hpf independent
    for (int j = 0; j < n; j++) {
        long column[n];
        for (int i = 0; i < n; i++)
            column[i] = in[i][j];
        for (int i = 0; i < n; i++)
            out[i][j] = column[n - 1 - i] + in[0][j] % 7;
    }
}

static void seldom(long a[n][n]) {
#pragma hpf independent
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            if (forced && i == n - 1)
                a[n - 1][j] += j;
            a[i][j] = 2 * a[i][j] + 1;
        }
}

static void edges(long a[n][n], long b[n][n]) {
#pragma hpf independent
    for (int i = n - 1; i >= 0; i--)
        for (int j = 0; j < n; j++) {
            const long old = a[i][j]++;
            if (!forced)
                a[i][j] += b[j][i] * (i > 0 && j > 0 && i < n - 1 && j < n - 1);
            else if (i == 0)
                b[n - 1][j] = old;
            else if (i >= n - 2 && i < n - 1)
                b[0][n - 1 - j] += old;
        }
}

static void below(long a[n][n], long b[n][n], unsigned count) {
#pragma hpf independent
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            if (i < count - 1)
                a[i][j] += b[j][i];
}

static void try_all(const char *name, long a[n][n], long b[n][n]) {
    fill(a, 1), fill(b, 2);
    mirror(a), show(name, a);
    mirror_flat(&a[0][0]), show(name, a);
    eliminate(a), show(name, a);
    refine(a, b), show(name, a);
    planes(a, 0, n - 1), planes(a, n / 2, n / 2 - 1), planes(a, 1, 1), show(name, a);
    columns(a, a), columns(a, b), show(name, a), show(name, b);
    seldom(a), show(name, a);
    edges(a, b), show(name, a), show(name, b);
    below(a, b, 0), below(a, b, 3), show(name, a);
}

int main(int argc, char **argv) {
    n = atoi(argv[argc - 2]), forced = atoi(argv[argc - 1]);
    long(*rows)[n] = malloc(n * sizeof *rows), (*dealt)[n] = malloc(n * sizeof *dealt);
    long(*tiles)[n] = malloc(n * sizeof *tiles), (*strips)[n] = malloc(n * sizeof *strips);
#pragma hpf distribute rows[block][*], dealt[cyclic][*], tiles[block][block], strips[*][cyclic(3)]
    try_all("rows", rows, dealt);
    try_all("dealt", dealt, tiles);
    try_all("tiles", tiles, strips);
    try_all("strips", strips, rows);
    free(rows), free(dealt), free(tiles), free(strips);
    return 0;
}
