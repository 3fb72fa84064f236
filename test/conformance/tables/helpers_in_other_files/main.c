// No process holds the whole of an array that helpers of other files allocate, fill and keep a pointer to.
// MODES: mpi
// MAXRSS: 170
// TIME: 60
#include "grids.h"
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    const int n = 5000, m = 5000;
    long **grid = filled_grid(n, m, 2), **small = filled_grid(3, 4, 5), *ramp, sum = 0;
#pragma hpf distribute grid[block][*], ramp[block]
#pragma hpf independent reduction(sum)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            sum += grid[i][j] * small[i % 3][1];
    for (int i = 0; i < n; i++)
        free(grid[i]);
    free(grid);

    make_ramp(&ramp, (long)n * m);
#pragma hpf independent reduction(sum)
    for (long i = 0; i < (long)n * m; i++)
        sum += ramp[i] += 1;
    printf("%ld %ld %zu\n", sum, end_of_latest_ramp(), bytes_in_use);
    free(ramp);
    return 0;
}
