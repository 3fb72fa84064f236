// Parallel loops that store addresses into unmapped memory, where each process needs its own.
#include <stdio.h>
#include <stdlib.h>

struct span {
    int length;
    long *first;
};

int main(void) {
    enum { N = 40, M = 7 };
    long *block = calloc(N * M, sizeof *block), *rows[N], sum = 0;
    struct span *spans = calloc(N, sizeof *spans);
#pragma hpf independent
    for (int i = 0; i < N; i++)
        rows[i] = block + i * M;
#pragma hpf independent
    for (int i = 0; i < N; i++)
        spans[i] = (struct span){i + 1, calloc(i + 1, sizeof(long))};
    for (int i = 0; i < N; i++)
        rows[i][i % M] = spans[i].first[i] = i * i;
    for (int i = 0; i < N; i++) {
        sum += block[i * M + i % M] + spans[i].first[spans[i].length - 1];
        free(spans[i].first);
    }
    printf("%ld\n", sum);
    free(spans);
    free(block);
    return 0;
}
