// False claims where a quotient, a remainder or a table of pointers gives several iterations one element.
#include <stdio.h>
#include <stdlib.h>

enum { N = 30001 };
static long value[N], state[N], *target[N];
static unsigned char bits[N / 8 + 1];
#pragma hpf distribute value[block]

static void blend(long *into, long x) { *into = *into / 2 + x; }

int main(int argc, char **argv) {
    (void)argv;
    const int width = 6 + argc;
    unsigned seeds[3] = {1, 2, 3};
#pragma hpf independent
    for (int i = 0; i < N; i++)
        value[i] = rand_r(&seeds[i / 11000]) % 100;
#pragma hpf independent
    for (int i = 0; i < N; i++)
        if (value[i] > 30)
            bits[i / 8] |= 1 << i % 8;
        else
            bits[i / 8] &= ~(1 << i % 8);
#pragma hpf independent
    for (int i = 0; i < N; i++)
        state[i % width] = state[i % width] / 2 + value[i];
    for (int i = 0; i < N; i++)
        target[i] = &state[100 + i * 7 % 50];
#pragma hpf independent
    for (int i = 0; i < N; i++)
        blend(target[i], i);
    long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (value[i] + state[i] + bits[i / 8]) * (i % 97 + 1);
    printf("%ld\n", sum);
    return 0;
}
