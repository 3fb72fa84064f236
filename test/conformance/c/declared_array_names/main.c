/* A declared array keeps its type wherever its name stands, and static pointers find it, also in a later
 * file. */
#include "shared.h"
#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <tgmath.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

typedef long grid[6][5];
static grid cells, zeros = {{0}};
static int one, pair[10] = {0}, other = 7;
#pragma hpf distribute cells[block][*]
#pragma hpf distribute zeros[*][cyclic(sizeof zeros / sizeof *zeros / 3)]
#pragma hpf distribute pair[block]

static char twin[COUNT(cells)];
static __typeof__(pair) plain;
_Static_assert(sizeof cells == sizeof(grid), "its type is as declared");

static double *now = field, *entry = &table[2];
static struct {
    long (*row)[5];
    int *before, *unmapped;
    size_t count;
} view = {cells + 2, pair + COUNT(pair), &other, COUNT(pair)};

/* In a parallel loop, each call has an array of its own. */
static long triangle(int n) {
    long steps[n + 1], none[3] = {0};
#pragma hpf distribute steps[block]
#pragma hpf distribute none[block]
    steps[0] = none[2]++;
    for (int i = 1; i <= n; i++)
        steps[i] = steps[i - 1] + i;
    return steps[n] + (long)COUNT(steps);
}

int main(void) {
    extern double field[N]; /* NOLINT(readability-redundant-declaration): in a block too */
    static int calls[8], *second = calls + 1;
#pragma hpf distribute calls[block]
    long sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < (int)COUNT(field); i++) {
        field[i] = i * i;
        sum += triangle(i);
    }
    memset(cells, 1, sizeof cells);
    assert(sizeof pair == sizeof plain && cells[1][1] != 0);
    view.row[1][4] = 9;
    view.before[-1] = *view.unmapped + one;
    *second = 5;
    printf("%d %zu %zu %d\n", FIELD_BYTES, sizeof twin, view.count,
           _Generic(&pair, int(*)[10]: 1, default: 0));
    printf("%g %g %g %ld\n", sqrt(field[7]), now[3], *entry, sum + triangle(3));
    printf("%ld %d %d %ld\n", cells[3][4], pair[9], calls[1], zeros[5][4]);
    return 0;
}
