// One loop gathers through row pointers: from a mapped array, and from plain rows at odd distances.
#include <stdio.h>
#include <stdlib.h>

enum { N = 30, M = 3 };
struct point {
    double x, y, z;
};
static struct point grid[N][M];
static double sums[N];
static int place[N];
#pragma hpf distribute grid[block][*], sums[block], place[block]

static void gather(struct point **rows) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        sums[i] = rows[place[i]][i % M].y;
    for (int i = 0; i < N; i++)
        printf("%g%c", sums[i], i < N - 1 ? ' ' : '\n');
}

int main(void) {
    struct point *mapped[N], *plain[N];
    for (int i = 0; i < N; i++) {
        place[i] = i * 7 % N;
        mapped[i] = grid[i];
        plain[i] = malloc(M * sizeof **plain);
        for (int j = 0; j < M; j++) {
            grid[i][j] = (struct point){i, i * M + j, j};
            plain[i][j] = (struct point){-i, -i * M - j, -j};
        }
    }
    gather(mapped);
    gather(plain);
    gather(mapped);
    for (int i = 0; i < N; i++)
        free(plain[i]);
}
