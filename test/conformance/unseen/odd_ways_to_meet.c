// False claims behind a clamp, a condition and a callee's remainder, and a true one with an array of flags.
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
}
