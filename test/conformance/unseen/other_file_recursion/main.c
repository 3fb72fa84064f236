// Functions of three files call each other. One cycle is harmless, and the other has an effect at its far
// end.
// APART: the run must decide from the summaries, too
#include <stdio.h>

#define N 4000

int is_even(int n), descend(int n);
extern int deepest;

static int value[N];
#pragma hpf distribute value[block]

int is_odd(int n) { return n > 0 && is_even(n - 1); }

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        value[i] = is_odd(i % 20);
#pragma hpf independent
    for (int i = 0; i < N; i++)
        value[i] += descend(i % 9);
    long sum = 0;
    for (int i = 0; i < N; i++)
        sum += value[i] * (1 + i % 7);
    printf("%ld %d\n", sum, deepest);
    return 0;
}
