// Iterations reuse addresses that are each one's own: locals, `new` arrays, the heap, and callees' frames.
// HPFFLAGS: -fhpf-check
// CFLAGS: -Wall -Wextra -Wshadow -Wcast-qual -Werror -Wno-unknown-pragmas
#include <alloca.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 40 };

struct pair {
    int x, y;
    double parts[2];
};

double large[20000];
static struct pair pairs[N];
static double result[N], table[N][5];
#pragma hpf distribute pairs[cyclic], result[block], table[block][*]

static void fill(double *v, int n, double value) {
    for (int k = 0; k < n; k++)
        v[k] = value + k;
}

static double with_locals(int i) {
    double v[3], *stack = alloca(2 * sizeof *stack);
    fill(v, 3, i);
    fill(stack, 2, i);
    return v[2] + stack[1] + (i % 4 ? with_locals(i - 1) : 0);
}

static double by_value(struct pair p) {
    fill(p.parts, 2, p.x);
    return p.parts[1];
}

static double sum_of(int count, ...) {
    va_list values;
    double sum = 0;
    va_start(values, count);
    while (count-- > 0)
        sum += va_arg(values, double);
    va_end(values);
    return sum;
}

static double bump(double *v) { return ++v[0]; }

int main(void) {
    double scratch[4], inner[2];
#pragma hpf independent new (scratch, large)
    for (int i = 0; i < N; i++) {
        double local[3], varying[1 + i % 5], *heap = malloc(2 * sizeof *heap), one;
        int exponent;
        fill(local, 3, i);
        fill(varying, 1 + i % 5, i);
        fill(scratch, 4, i);
        fill(large, 3, i);
        fill(&one, 1, i);
        fill(heap, 2, i);
        heap = realloc(heap, (size_t)(100 + i) * sizeof *heap);
        memcpy(heap + 2, local, sizeof local);
        errno = 0;
        result[i] = local[2] + varying[i % 5] + scratch[3] + large[2] + one + heap[4] + with_locals(i) +
                    frexp(i, &exponent) + bump((double[]){i}) + sum_of(2, 1.0, local[0]) + !!isdigit(i + 20) +
                    "abc"[i % 3] + (int[]){1, 2}[i % 2];
        free(heap);
    }

    // Members of one element are told apart.
#pragma hpf independent
    for (int i = 0; i < N; i++)
        pairs[i].y = i;
#pragma hpf independent
    for (int i = 0; i < N; i++)
        pairs[i].x = pairs[(i * 7) % N].y;

#pragma hpf independent
    for (int i = 0; i < N; i++) {
        double counts[2] = {0}, sum = 0;
        struct pair both = {i, 0, {0, 0}};
        for (int pass = 0; pass < 2; pass++)
#pragma hpf independent new (inner) reduction(counts, sum, both.y)
            for (int k = 0; k < 5; k++) {
                double own[2];
                fill(inner, 2, k);
                fill(own, 2, pass);
                counts[k % 2] += inner[1];
                sum += own[1];
                both.y += k;
                table[i][pass ? 4 - k : k] += by_value(pairs[i]) + k;
            }
        result[i] += counts[1] + sum + both.y;
    }

    for (int i = 0; i < N; i++)
        printf("%g %d %g\n", result[i], pairs[i].x, table[i][i % 5]);
    return 0;
}
