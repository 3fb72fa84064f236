// Functions of another file reach what the loop stores to by another name, or through a second argument.
// APART: the run must decide from the summaries, too
#include "field.h"
#include <stdio.h>
#include <stdlib.h>

static long result[N];
#pragma hpf distribute result[block]

static void show(const long *array) {
    long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (array[i] + result[i]) * (i % 97 + 1);
    printf("%ld\n", sum);
}

int main(void) {
    long *u = calloc(N, sizeof *u), *count = counts;
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        count[i * 7 % 50]++;
        result[i] = count_of(i * 7 % 50);
    }
    show(u);

    struct view all = {u};
#pragma hpf independent
    for (int i = 1; i < N; i++)
        u[i] = in_view(&all, i - 1) + 1;
    show(u);

    attach(u);
#pragma hpf independent
    for (int i = 1; i < N; i++)
        u[i] = attached(i - 1) + 2;
    show(u);

#pragma hpf independent
    for (int i = 1; i < N; i++)
        swap(&result[i - 1], &result[i]);
    show(u);
    free(u);
    return 0;
}
