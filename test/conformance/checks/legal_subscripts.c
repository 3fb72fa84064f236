/* Subscripts that look odd but stay in bounds, in a strict dialect. */
/* HPFFLAGS: -fhpf-check */
/* CFLAGS: -std=c89 -pedantic-errors -Wall -Wextra -Wshadow -Wconversion -Werror -Wno-unknown-pragmas */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define N 10
#define AT(v, k) v[k]

struct bag {
    int count;
    int items[1];
};
struct __attribute__((packed)) tight {
    char tag;
    int values[2];
};
struct flags {
    unsigned on : 1;
    int parts[2];
};

static int first[N], second[N], flat[N * 3];
#pragma hpf distribute first[block], second[block], flat[block]

static struct flags make(void) {
    struct flags made = {1, {2, 3}};
    return made;
}

static int sum_from_one(const int *v) {
    int k, sum = 0;
    for (k = 1; k <= N; k++)
        sum += v[k];
    return sum;
}

int main(void) {
    struct bag *bag = calloc(1, sizeof *bag + 4 * sizeof(int));
    struct tight tight = {'t', {4, 5}};
    struct flags flags = make();
    int i, j, calls = 0, *end = &first[N];
    size_t k = 2;
    volatile int one = 1;

#pragma hpf independent
    for (i = 0; i < N; i++) {
        AT(first, i) = i;
        i[second] = i + 1 < N ? flat[3 * (i + 1)] + i : 0; /* NOLINT(readability-misplaced-array-index) */
    }
#pragma hpf independent
    for (i = 0; i < N; i++)
#pragma GCC unroll 3
        for (j = 0; j < 3; j++)
            flat[3 * i + j] = second[i] + j;
    bag->items[k + 1] = end[-1];
    tight.values[k - 1]++;
    flags.on = 0;
    first[calls++] += 5;
    memset(&second[calls++], 0, 2 * sizeof *second);
    assert(first[0] == 5 && sizeof first[N + 5] == sizeof(int));
    printf("%d %d %d %d\n", bag->items[k + 1], tight.values[1], flags.parts[1] + flags.on, calls);
    printf("%d %d %d\n", sum_from_one(first - one), sum_from_one(second - one), *(flat + 17));
    free(bag);
    return 0;
}
