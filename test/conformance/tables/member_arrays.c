// An array in a struct is mapped in every such struct: static, automatic or allocated.
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __HPF__
#include <hpf.h>
/* The run stops if the array is plain. */
#define ROWS(array) hpf_size(&(array)[0], 0)
#else
#define ROWS(array) (long)N
#endif

enum { N = 23, M = 6 };

typedef struct {
    int steps;
    long u[N][M], v[N][M];
#pragma hpf distribute u[block][*]
#pragma hpf align v[i][j] with u[i][j]
    const char *name;
} grid;

static grid first = {2, {{1, 2, 3}, {4}}, {{0}}, "first"}, several[2];
static struct {
    double time;
    grid inner, levels[2];
} outer;

static void *xmalloc(size_t bytes) {
    void *block = malloc(bytes);
    if (!block)
        exit(2);
    return block;
}

static void *with_ones(size_t bytes) { return memset(xmalloc(bytes), 1, bytes); }

static long at(const grid *g, int i, int j) { return g->u[i][j]; }

static void run(grid *g, int seed) {
    for (int step = 0; step <= g->steps; step++) {
#pragma hpf independent
        for (int i = 1; i < N; i++)
            for (int j = 0; j < M; j++)
                g->v[i][j] = at(g, i - 1, j) + g->u[i][j] + (i * seed + j) % 7;
        for (int i = 1; i < N; i++)
            for (int j = 0; j < M; j++)
                g->u[i][j] = g->v[i][j] % 1000;
    }
    long sum = 0;
    for (const long *p = &g->u[0][0]; p < &g->u[0][0] + N * M; p++)
        sum = (sum * 3 + *p) % 100003;
    printf("%s %ld %ld\n", g->name ? g->name : "-", ROWS(g->u), sum);
}

static void automatic(int seed) {
    grid own = {.steps = 1}, *same = &own;
    long *row = same->u[2], *cell = &row[3];
    *cell = seed;
    run(&own, seed);
}

static long in_a_loop(int seed) {
    grid own;
    for (int j = 0; j < M; j++)
        own.u[3][j] = seed * j;
    return own.u[3][M - 1];
}

int main(void) {
    run(&first, 1);
    run(&several[1], 2);
    run(&outer.inner, 3);
    run(&outer.levels[1], 3);
    grid *loaded = with_ones(sizeof *loaded);
    printf("%ld\n", loaded->u[N - 1][2]);
    free(loaded);
    automatic(4);
    automatic(5);
    for (int round = 0; round < 2; round++) {
        grid *one = xmalloc(sizeof *one), *two = (grid *)calloc(2, sizeof(grid));
        memset(one, 0, sizeof *one);
        run(one, round);
        memset(one, 0, sizeof *one);
        run(one, 6);
        run(two + 1, 7);
        free(one);
        free(two);
    }
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int s = 0; s < 2; s++)
            several[s].v[i][0] = first.u[i][1] + in_a_loop(i + s);
    printf("%ld %zu %zu\n", several[0].v[9][0] + several[1].v[N - 1][0], sizeof first, offsetof(grid, name));
    return 0;
}
