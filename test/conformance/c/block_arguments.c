// Marked loops that hand blocks, planes and whole arrays to functions, and patches to the `mem` functions.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 11, M = 7, B = 3 };
static double cell[N][M][2][B][B], turned[N][M][B][B], split[N][B][B], dealt[N][M], other[N][M];
#pragma hpf distribute cell[block][*][*][*][*], turned[*][cyclic][*][*], split[block][*][block]
#pragma hpf distribute dealt[cyclic(2)][*], other[block][block]

static void mix(double left[B][B], double into[B][B]) {
    for (int r = 0; r < B; r++)
        for (int c = 0; c < B; c++)
            into[r][c] += left[c][r] / 2 + left[0][c];
}

static void scale(double *all, int count) {
    for (int k = 0; k < count; k++)
        all[k] *= 1 + k / 16.0;
}

static void pivot(double m[B][B]) {
    int best = 0;
    for (int r = 1; r < B; r++)
        if (m[r][0] > m[best][0])
            best = r;
    scale(m[best], B);
}

static double apart(double one[B][B], double two[B][B]) { return one == two ? 0 : one[1][1] - two[2][2]; }

static void plane(double blocks[][B][B], int count);

static void blocks(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++) {
            mix(cell[i][j][0], cell[i][j][1]);
            mix(turned[N - 1 - i][j], cell[i][j][0]);
            mix(cell[i][j][1], cell[i][j][1]);
            scale(&cell[i][j][0][0][0], B * B);
            pivot(cell[i][j][1]);
        }
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        mix(cell[i][1][0], split[i]);
        split[i][0][0] += split[i][2][2];
    }
#pragma hpf independent
    for (int i = 0; i < N; i++)
        plane(turned[i], M);
#pragma hpf independent
    for (int i = 0; i < N; i++)
        dealt[i][0] += apart(split[i], split[N - 1 - i]);
}

static void plane(double blocks[][B][B], int count) {
    for (int j = 1; j < count; j++)
        mix(blocks[j - 1], *(blocks + j));
}

static void update(double to[N][M], double from[N][M], int i, int j) {
    to[i][j] = from[i - 1][j] + from[i + 1][j] / 2 + from[i][j - 1] / 4;
}

static void whole(double to[N][M], double from[N][M]) {
#pragma hpf independent
    for (int i = 1; i < N - 1; i++)
        for (int j = 1; j < M; j++)
            update(to, from, i, j);
}

static void patches(int n, int m, double a[n][m], double b[n][m], int count) {
#pragma hpf independent
    for (int i = 0; i < n - 1; i += 2) {
        double kept[M];
        memcpy(kept, &a[i + 1][1], (m - 1) * sizeof *kept);
        memmove(b[i] + 1, b[i], count * sizeof(double));
        memcpy(&b[i + 1], &a[i], sizeof a[i]);
        b[i][0] += kept[m - 2];
    }
#pragma hpf independent
    for (int i = 0; i < n / 2; i++)
        memset(a[2 * i] + m - 1, 0, sizeof(double) + 3); // into the next row
}

static void show(const char *name, const void *data, size_t size) {
    double *all = memcpy(malloc(size), data, size), sum = 0;
    for (size_t k = 0; k < size / sizeof *all; k++)
        sum += all[k] * (double)(k % 13 + 1);
    printf("%s %a\n", name, sum);
    free(all);
}

int main(void) {
    static double rows[N][M];
#pragma hpf distribute rows[block][*]
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++) {
            dealt[i][j] = rows[i][j] = (i * 5 + j) % 7 / 3.0;
            other[i][j] = (i + j * j) % 5;
            for (int k = 0; k < B * B; k++)
                cell[i][j][0][k / B][k % B] = turned[i][j][k % B][k / B] = (i * 3 + j + k * k) % 11 / 7.0;
        }
    blocks();
    whole(dealt, rows);
    whole(other, dealt);
    whole(rows, other);
    patches(N, M, rows, dealt, M - 1);
    patches(N, M, other, rows, 0);
    show("cell", cell, sizeof cell);
    show("turned", turned, sizeof turned);
    show("split", split, sizeof split);
    show("dealt", dealt, sizeof dealt);
    show("other", other, sizeof other);
    show("rows", rows, sizeof rows);
    return 0;
}
