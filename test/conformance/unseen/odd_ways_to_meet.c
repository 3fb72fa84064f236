// False claims behind a clamp, a condition, a callee and a table, and a true one with an array of flags.
#include <stdio.h>

enum { N = 3000 };
static unsigned a[N], counts[2], *kept;
static char seen[16];
#pragma hpf distribute a[block], counts[block]

static void show(void) {
    unsigned sum = 0;
    for (int i = 0; i < N; i++)
        sum = sum * 3 + a[i];
    printf("%u\n", sum);
}

static unsigned count(int k) {
    counts[k % 2]++;
    return k;
}

static unsigned peek(int k) { return kept[k]; }

struct link {
    unsigned length, weight;
};
static void extend(struct link *at) { at[1].length = at[0].length + at[0].weight; }

static void in_structs_and_rows(void) {
    static struct link chain[N];
    static unsigned grid[N][4];
#pragma hpf distribute chain[block], grid[block][*]
    unsigned *cell[N];
    for (int i = 0; i < N; i++) {
        chain[i].weight = i;
        cell[i] = &grid[i % 5 == 4 ? 0 : N - 1 - i][1];
    }
#pragma hpf independent
    for (int i = 0; i < N - 1; i++)
        extend(&chain[i]);
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int j = 0; j < 4; j++)
            if (i % 7 == 3)
                grid[5][j] = i + j;
    printf("%u %u", chain[N - 1].length, grid[5][3]);
#pragma hpf independent
    for (int i = 0; i < N; i++)
        cell[i][0] = i;
    printf(" %u\n", grid[0][1]);
}

int main(int argc, char **argv) {
    const int last = argc * N / 2;
    (void)argv;
#pragma hpf independent
    for (int i = 0; i < N; i++)
        a[i < last ? i : last] = i + 1;
    show();
#pragma hpf independent
    for (int i = 0; i < N; i++)
        if (i % 7 == 3)
            a[0] = i;
    show();
#pragma hpf independent
    for (int i = 0; i < N; i++)
        a[i] += count(i);
    printf("%u %u\n", counts[0], counts[1]);
    kept = a;
#pragma hpf independent
    for (int i = 0; i < N; i++)
        a[i] = peek(i / 2 % N) + 1;
    show();
#pragma hpf independent reduction(seen)
    for (int i = 0; i < N; i++)
        seen[a[i] % 11] = 1;
    for (int k = 0; k < 16; k++)
        putchar('0' + seen[k]);
    puts("");
    in_structs_and_rows();
}
