// A counting sort: the histogram is a parallel loop, and a sequential loop then places each key in a mapped
// array.
#include <stdio.h>

enum { N = 1 << 22, KINDS = 1 << 16, ROUNDS = 12 };
static int key[N], sorted[N], next[KINDS];
#pragma hpf distribute key[block], sorted[block]

int main(void) {
    long sum = 0;
    for (int round = 0; round < ROUNDS; round++) {
#pragma hpf independent
        for (int i = 0; i < N; i++)
            key[i] = ((unsigned)i * 2654435761u + (unsigned)round * 40503u) >> 16;
        for (int k = 0; k < KINDS; k++)
            next[k] = 0;
#pragma hpf independent reduction(next)
        for (int i = 0; i < N; i++)
            next[key[i]]++;
        for (int k = 1; k < KINDS; k++)
            next[k] += next[k - 1];
        for (int i = 0; i < N; i++)
            sorted[--next[key[i]]] = key[i];
#pragma hpf independent reduction(sum)
        for (int i = 0; i < N; i++)
            sum += (long)sorted[i] * (1 + i % 13);
    }
    printf("checksum %ld\n", sum);
    return 0;
}
