// False claims that rest on offsets, tables of pointers, conditions, cursors and called functions.
#include <stdio.h>
#include <stdlib.h>

enum { N = 600, M = 5 };
static int start[N + 1], key[N], cursor[N], pivot[N];
static long value[N * M], grid[N][M];
#pragma hpf distribute value[block], grid[block][*], key[block]

static void show(void) {
    unsigned long sum = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++)
            sum = sum * 31 + (unsigned long)(value[i * M + j] + 3 * grid[i][j]);
    printf("%lu\n", sum);
}

static void put(long *into, const int *at, int i) { into[at[i]] = into[at[i]] / 2 + i; }

int main(void) {
    long **table = malloc(N * sizeof *table), *pool = calloc(N * M, sizeof *pool), found[1] = {0};
    for (int wrong = 0; wrong < 2; wrong++) {
        for (int i = 0; i <= N; i++)
            start[i] = i * M - i % 3;
        for (int i = 0; i < N; i++) {
            key[i] = pivot[i] = i * 7 % N;
            table[i] = pool + M * pivot[i];
            cursor[i] = i;
        }
        if (wrong)
            start[N - 2] = 4, key[N - 1] = key[1], pivot[N - 1] = pivot[0], table[N - 1] = table[2] + 1;

#pragma hpf independent
        for (int i = 0; i < N; i++)
            for (int k = start[i]; k < start[i + 1]; k++)
                value[k] = value[k] / 2 + i;
        show();
#pragma hpf independent
        for (int i = 1; i < N; i++)
            for (int j = 0; j <= M - 1; j++)
                grid[pivot[i]][j] = grid[pivot[0]][j] / 2 + i + j;
        show();
#pragma hpf independent
        for (int i = 0; i < N; i++)
            for (int j = 0; j < M - 1; j++)
                table[i][j] = table[i][j] / 2 + i;
#pragma hpf independent
        for (int i = 0; i < N; i++)
            if (key[i] == 7)
                found[0] = i;
        printf("%ld %ld\n", found[0], table[2][1]);
#pragma hpf independent
        for (int i = 0; i < N; i++)
            value[cursor[key[i]]++] = i;
        show();
#pragma hpf independent
        for (int i = 0; i < N; i++) {
            const int at = cursor[key[i]];
            value[at] = -i;
            cursor[key[i]] = at + N;
        }
        show();
#pragma hpf independent
        for (int i = 0; i < N; i++)
            put(value, key, i);
        show();
#pragma hpf independent
        for (int i = 0; i < N; i++)
            value[wrong ? i * i % N : i * 7 % N] = i;
        show();
#pragma hpf independent
        for (int j = 0; j < M; j++) {
#pragma hpf independent
            for (int i = 0; i < N; i++)
                grid[key[i]][j] = grid[key[i]][j] / 2 + i;
        }
        show();
    }
    free(table);
    free(pool);
    return 0;
}
