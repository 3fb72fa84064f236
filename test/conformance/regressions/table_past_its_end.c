// A pointer to a table of rows need not point at an entry.
#include <stdio.h>
#include <stdlib.h>

enum { N = 2 };
int source[N];
#pragma hpf distribute source[block]

static void fill(int **end) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            end[i - N][j] = source[i] + j;
}

int main(void) {
    int **rows = malloc(N * sizeof *rows);
    for (int i = 0; i < N; i++) {
        rows[i] = calloc(N, sizeof **rows);
        source[i] = 10 * i + 1;
    }
    fill(rows + N);
    printf("%d %d\n", rows[0][1], rows[N - 1][1]);
}
