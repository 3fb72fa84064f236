// Functions that get rows, elements and whole vectors run on local sections and shadows.
// ARGS: 13 11
// ARGS: 3 4
#include <stdio.h>
#include <stdlib.h>

struct particle {
    long at[2], speed;
};

static void relax(int m, long *out, const long *up, const long *row, const long *down);
static long pair(const long *x, int k) { return x[k - 1] + 2 * x[k + 1]; }
static long triple(const long *x, int k) { return pair(x + 1, k - 1) + x[k]; }
static long beyond(const long *row, int m) { return row[m] + row[-1]; }

static void push(struct particle *p, const struct particle *other, long by) {
    for (int d = 0; d < 2; d++)
        p->at[d] += by * other->speed + d;
}

int main(int argc, char **argv) {
    int n = argc > 2 ? atoi(argv[1]) : 9, m = argc > 2 ? atoi(argv[2]) : 9;
    long(*u)[m] = calloc(n, sizeof *u), (*v)[m] = calloc(n, sizeof *v), tiles[n][m], x[n], y[n];
    long *flat = calloc(n * m, sizeof *flat);
    struct particle p[n];
#pragma hpf shape flat[n][m]
#pragma hpf distribute u[block][*], v[block][*], flat[block][*], tiles[block][cyclic]
#pragma hpf distribute x[block], y[cyclic], p[block]
    for (int i = 0; i < n; i++) {
        x[i] = y[i] = i * i % 7;
        p[i] = (struct particle){{i, -i}, 3 * i + 1};
        for (int j = 0; j < m; j++)
            u[i][j] = tiles[i][j] = flat[i * m + j] = (i * 17 + j * j) % 23;
    }

#pragma hpf independent
    for (int i = 1; i < n - 1; i++)
        relax(m, v[i], u[i - 1], u[i], u[i + 1]);
#pragma hpf independent
    for (int i = 1; i < n - 1; i++)
        relax(m, tiles[i], &flat[(i - 1) * m], v[n - 1 - i], flat + (i + 1) * m);
#pragma hpf independent
    for (int i = 1; i < n - 1; i++)
        relax(m, &flat[i * m], tiles[i - 1], tiles[i], tiles[0]);
#pragma hpf independent
    for (int i = 1; i < n - 1; i++)
        y[i] = triple(x, i) + beyond(&flat[i * m], m);
#pragma hpf independent
    for (int i = 1; i < n - 1; i++) {
        x[i] = pair(y, i);
        push(&p[i], p + i + 1, x[i]);
    }

    for (int i = 0; i < n; i++) {
        printf("%ld %ld %ld %ld:", x[i], y[i], p[i].at[0], p[i].at[1]);
        for (int j = 0; j < m; j++)
            printf(" %ld/%ld/%ld", v[i][j], tiles[i][j], flat[i * m + j]);
        putchar('\n');
    }
    free(u), free(v), free(flat);
    return 0;
}

static void relax(int m, long *out, const long *up, const long *row, const long *down) {
    for (int j = 1; j < m - 1; j++)
        out[j] = (up[j] + 2 * down[j] + 3 * row[j - 1] + 5 * row[j + 1]) % 1009;
}
