// Sequential loops whose pointers move, are swapped, or come from tables, members and calls.
#include <stdio.h>
#include <stdlib.h>

enum { N = 300, M = 170 };

struct grid {
    int n;
    long *cells;
#pragma hpf distribute cells[block]
};

static long a[N][M], b[N][M], c[N][M];
#pragma hpf distribute a[block][*], b[*][block], c[cyclic][*]
static long *current;

static void turn(void) { current = current == a[0] ? c[0] : a[0]; }
static long *pick(int k) { return k % 2 ? b[k] : c[k]; }

static void report(const char *what) {
    unsigned long sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++) {
            sum += (unsigned long)(a[i][j] + 3 * b[i][j] + 5 * c[i][j]) * (unsigned long)(i + 7 * j + 1);
            a[i][j] = a[i][j] % 1000 + 1;
            b[i][j] = b[i][j] % 1000 + 2;
            c[i][j] = c[i][j] % 1000 + 3;
        }
    printf("%s %lu\n", what, sum);
}

int main(int argc, char **argv) {
    (void)argv;
    long *p, *q, *unset;
    int i, j, width;
    report("start");

    p = a[0], q = b[0];
    for (int step = 0; step < 5; step++) {
        for (i = 1; i < N * M; i++)
            p[i] = (p[i - 1] + q[i]) % 977;
        long *swap = p;
        p = q, q = swap;
    }
    report("swapped");

    for (i = 1; i < N; i++) {
        p = i % 3 ? a[i] : &c[i][0];
        for (j = 0; j < M; j++)
            *p++ += b[i - 1][j] + a[i - 1][M - 1 - j];
    }
    report("walked");

    current = a[0];
    for (i = 1; i < N * M; i += 7) {
        current[i] += current[i - 1] % 11;
        turn();
    }
    report("moved by a callee");

    for (i = 1; i < N; i++)
        for (j = 0; j < M; j++)
            pick(i)[j] += pick(i - 1)[j] % 13;
    report("returned");

    long *fields[3] = {a[0], b[0], c[0]};
    for (i = 1; i < N * M; i++)
        fields[i % 3][i] += fields[(i + 1) % 3][i - 1] % 17;
    report("table of arrays");

    if (argc > 5)
        unset = b[0], width = 9;
    for (i = 1; i < N; i++) {
        a[i][0] += a[i - 1][1];
        if (argc > 5)
            for (j = 0; j < width; j++)
                unset[j] = i;
    }
    report("never set");

    struct grid levels[3], *none = NULL;
    for (int k = 0; k < 3; k++) {
        levels[k].n = 40000 >> k;
        levels[k].cells = calloc((size_t)levels[k].n, sizeof(long));
    }
    for (int k = 0; k < 3; k++)
        for (i = 1; i < levels[k].n; i++)
            levels[k].cells[i] = (levels[k].cells[i - 1] * 3 + (k ? levels[k - 1].cells[2 * i] : i)) % 1009;
    for (i = 1; i < N; i++) {
        a[i][2] += a[i - 1][2] + levels[2].cells[i];
        for (j = 0; j < argc - 1; j++)
            a[i][3] += none[j].cells[i];
    }
    report("members");

    struct grid *g = &levels[1];
    g->n = 100;
    for (i = 1; i < g->n; i++) {
        g->cells[i] += g->cells[i - 1] % 7;
        g->n += g->n < 19000 ? 2 : 0;
    }
    printf("growing bound %d %ld\n", g->n, g->cells[g->n - 1]);
    return 0;
}
