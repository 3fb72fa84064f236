// The inner loop's claim is false, since its function reads the element before its own.
#include <stdio.h>

enum { N = 200 };
static unsigned grid[N][N];
#pragma hpf distribute grid[block][block]

static void extend(unsigned *at, int more) { at[0] = at[-1] * 3 + more; }

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
#pragma hpf independent
        for (int j = 1; j < N; j++)
            extend(&grid[i][j], i + j);
    printf("%u %u\n", grid[0][N - 1], grid[N - 1][N - 1]);
}
