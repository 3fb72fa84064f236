// One work array holds several vectors at constant offsets, and the length that comes at run time fits
// between them.
#include <stdio.h>
#include <stdlib.h>
#define MAXN 1000
static double work[3 * MAXN], rows[4][2 * MAXN];
int main(int argc, char **argv) {
    int n = argc > 1 ? atoi(argv[1]) : 700;
    double *halves = calloc(2 * MAXN, sizeof *halves);
    for (int i = 0; i < n; i++)
        halves[i] = rows[1][i] = work[MAXN + i] = i;
#pragma hpf independent
    for (int i = 0; i < n; i++)
        work[i] += work[MAXN + i];
#pragma hpf independent
    for (int i = 0; i < n; i++)
        halves[MAXN + i] = halves[i];
#pragma hpf independent
    for (int i = 0; i < n; i++)
        rows[1][MAXN + i] = rows[1][i];
    printf("%g %g %g\n", work[5], halves[MAXN + 6], rows[1][MAXN + 7]);
    free(halves);
}
