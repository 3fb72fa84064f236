// Single passes and calls on rows do not earn a whole copy of a large array, although they run as written.
// MODES: mpi
// MAXRSS: 190
// TIME: 120
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 8192, WIDTH = 4096 };

static int by_value(const void *x, const void *y) { return *(const long *)x > *(const long *)y ? 1 : -1; }

static void fill(long *row, long seed) {
    for (int j = 0; j < WIDTH; j++)
        seed = row[j] = (seed * 31 + j) % 1009;
}

static void (*filler)(long *, long) = fill;

int main(void) {
    long(*a)[WIDTH] = malloc(ROWS * sizeof *a), sum = 0;
#pragma hpf distribute a[block][*]
    for (int i = 0; i < ROWS; i++)
        filler(a[i], i);
    for (int i = 0; i < ROWS; i += 2) {
        qsort(a[i], 16, sizeof(long), by_value);
        filler(a[i + 1], a[i][15]);
    }
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < WIDTH; j += 8)
            sum = (sum * 3 + a[i][j]) % 1000003;
    printf("%ld\n", sum);
    free(a);
    return 0;
}
