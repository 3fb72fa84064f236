// Passes that cross the distribution again and again get their arrays remapped. Nothing else may notice.
// ARGS: 150 7
// ARGS: 61 16
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __HPF__
#include <hpf.h>
#define OWNER(a, i, j) hpf_owner(a, i, j)
#else
#define OWNER(a, i, j) 0
#endif

enum { PASSES = 12 };
static int n, edge;

static void cross(unsigned in[n][n], unsigned out[n][n]) {
#pragma hpf independent
    for (int j = n - 1; j >= 0; j--) {
        unsigned column[n];
        for (int i = 0; i < n; i++)
            column[i] = in[i][j];
        for (int i = 0; i < n; i++)
            for (int again = 0; again < 40; again++)
                out[i][j] = column[n - 1 - i] * 3 + column[i] + again;
    }
}

static void transpose(unsigned *from, unsigned *to) {
#pragma hpf independent
    for (int top = 0; top < n; top += edge)
        for (int i = top; i < (top + edge < n ? top + edge : n); i++)
            for (int j = 0; j < n; j++)
                for (int again = 0; again < 40; again++)
                    to[i * n + j] += from[j * n + i] ^= again + i;
}

static void displace(unsigned a[n][n]) {
    for (int pass = 0; pass < PASSES; pass++)
        cross(a, a);
}

static void show(const char *name, unsigned a[n][n]) {
    unsigned sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            sum += a[i][j] * (1 + (3 * i + 5 * j) % 13);
    printf("%s %u\n", name, sum);
}

static void by_columns(unsigned a[n][n]) {
#pragma hpf distribute a[*][cyclic]
    cross(a, a);
}

int main(int argc, char **argv) {
    n = atoi(argv[argc - 2]), edge = atoi(argv[argc - 1]);
    unsigned(*a)[n] = malloc(n * sizeof *a), (*b)[n] = calloc(n, sizeof *b), *flat = &a[0][0];
#pragma hpf distribute a[block][*]
#pragma hpf align b[i][j] with a[i][j]
    for (int k = 0; k < n * n; k++)
        flat[k] = k * 2654435761U;
    const int owner = OWNER(a, n - 1, 0);
    displace(a), printf("owner %d\n", OWNER(a, n - 1, 0) == owner), show("crossed", a);
    displace(a);
#pragma hpf independent
    for (int k = 0; k < n * n; k++)
        flat[k] += k;
    displace(a);
    for (int i = 1; i < n; i++)
        for (int j = 0; j < n; j++)
            a[i][j] += a[i - 1][j];
    displace(a), by_columns(a), printf("owner %d\n", OWNER(a, n - 1, 0) == owner), show("passed", a);
    displace(a), memcpy(b, a, n * sizeof *a), a[3][n - 2] += a[n - 2][3];
    for (int pass = 0; pass < 4 * PASSES; pass++)
        transpose(flat, &b[0][0]);
    for (int pass = 0; pass < PASSES; pass++)
        show("from", a);
    displace(b);
#pragma hpf redistribute a[cyclic][*]
    printf("aligned %d\n", OWNER(a, 1, n - 1) == OWNER(b, 1, n - 1)), show("to", b);
    displace(a);
    a = realloc(a, (n + 9) * sizeof *a);
    show("grown", a);
    free(b), free(a);
    return 0;
}
