// Invariants that would trap stand where the plain program never gets: in empty loops and behind conditions.
#include <assert.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 300 };
static int out[N], in[N], counts[N], to[N], pairs[N][2];
#pragma hpf distribute out[block], in[block], counts[block], to[block], pairs[block][*]

struct stencil {
    int shift, *weights;
    struct stencil *next;
};

static int spacing(int span, int taps) {
    assert(taps > 0);
    return span / taps;
}

static void empty_loops(int taps, int rows, const int *offsets, const struct stencil *s, int **table) {
#pragma hpf independent
    for (int i = 0; i < N - 20; i++)
        for (int k = 0; k < taps; k++)
            out[i] += in[i + offsets[0]] + in[i + s->next->shift] + in[i + (rows ? 10 / taps : 1)];
#pragma hpf independent
    for (int i = 0; i < N - 20; i++)
        for (int k = 0; k < taps; k++)
            out[i] += s->next->weights[k] * table[1][k] * in[i + spacing(10, taps)];
#pragma hpf independent
    for (int i = 0; i < N - 20; i++)
        for (int k = 0; k < counts[i] * taps; k++)
            out[i] += in[i + spacing(10, taps)];
#pragma hpf independent
    for (int i = 0; i < taps; i += spacing(taps, taps))
        out[i] += in[i + spacing(10, taps)];
#pragma hpf independent
    for (int i = 0; i < N - 20; i++)
        for (int k = 0; k < taps; k++)
            for (int j = 0; j < spacing(4, taps); j++)
                out[i] += in[i + j];
    for (int i = 0; i < N - 20; i++)
        for (int k = 0; k < taps; k++)
            out[i] += in[i + k * spacing(10, taps) + offsets[1] % taps];
    for (int i = 0; i < taps; i++)
        s->next->weights[i] += in[i + offsets[1]] % 3;
#pragma hpf independent
    for (int i = 0; i < N - 20; i++)
        for (int k = 0; k < taps; k++)
            out[to[i]] += in[to[i] / taps + offsets[0]];
#pragma hpf forall
    for (int i = 0; i < N - 20; i++)
        for (int k = 0; k < taps; k++)
            pairs[i][k] = in[i + spacing(10, taps)];
}

static void conditions(int taps, int rows, int least, int sign, const struct stencil *s) {
#pragma hpf independent
    for (int i = 0; i < N - 20; i++) {
        if (taps)
            out[i] += in[i + (rows > 0 ? 10 / taps : 0)] + in[i + (rows && 10 % taps)];
        if (s)
            out[i] += in[i + (rows ? s->shift : 0)];
        if (least > INT_MIN)
            out[i] += in[i + least / sign];
    }
    for (int t = 0; t < 30; t++)
        for (int i = 1; i < N - 20; i++)
            if (taps)
                out[i] = (out[i - 1] + out[i + (rows ? 10 / taps : 0)]) % 1000;
}

/* The same invariant is needed in one loop, and not in another. */
static void twice(int taps, int none, const int *offsets) {
#pragma hpf independent
    for (int i = 0; i < N - 20; i++) {
        for (int k = 0; k < none; k++)
            out[i] += in[i + offsets[1]];
        for (int k = 0; k < taps; k++)
            out[i] += 2 * in[i + k + offsets[1]];
    }
}

static void show(void) {
    long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (long)(out[i] + pairs[i][1]) * (i + 1);
    printf("%ld\n", sum);
}

int main(int argc, char **argv) {
    (void)argv;
    int weights[] = {2, 3}, offsets[] = {4, 7}, *table[] = {offsets, weights};
    struct stencil second = {5, weights, NULL}, first = {3, NULL, &second};
    for (int i = 0; i < N; i++) {
        in[i] = i % 11;
        counts[i] = i % 3;
        to[i] = (i * 3) % (N - 20);
    }
    empty_loops(argc + 1, argc, offsets, &first, table);
    empty_loops(argc - 1, argc, NULL, NULL, NULL);
    empty_loops(argc - 1, argc, NULL, &second, NULL);
    show();
    conditions(argc + 1, argc, -argc, -argc, &first);
    conditions(argc - 1, argc, INT_MIN + argc - 1, -argc, NULL);
    show();
    twice(argc + 1, argc - 1, offsets);
    twice(argc - 1, argc - 1, NULL);
    show();
    return 0;
}
