/* A function of the same file advances a generator whose state is a static array; threads race on it. */
#include <stdint.h>
#include <stdio.h>

#define N 200000

static uint32_t state[2] = {1, 2};

static uint32_t draw(void) {
    uint32_t mixed = state[0] * 69069u + state[1];
    state[0] = state[1];
    state[1] = mixed ^ mixed >> 13;
    return mixed >> 8;
}

static int noise[N];
#pragma hpf distribute noise[block]

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        noise[i] = draw() % 100;
    long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (long)noise[i] * (i + 1);
    printf("%ld\n", sum);
    return 0;
}
