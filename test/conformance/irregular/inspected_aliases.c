// The same indirect loops on different, equal and unmapped arrays: an iteration always sees its own stores.
// ARGS: 37
// ARGS: 4
#include <stdio.h>
#include <stdlib.h>

static void store_then_load(int n, int *a, const int *b, const int *to, int *seen) {
#pragma hpf independent
    for (int i = 0; i < n; i++) {
        a[to[i]] += i;
        seen[i] = b[to[i]];
    }
}

static void index_then_load(int n, int *out, const int *index, const int *x, int *seen) {
#pragma hpf independent
    for (int i = 0; i < n; i++) {
        out[i] = (out[i] + 3) % n;
        seen[i] = x[index[i]];
    }
}

static void permute(int n, int *a, const int *b, const int *from) {
#ifdef __HPF__
#pragma hpf forall
    for (int i = 0; i < n; i++)
        a[i] = b[from[i]] + b[i];
#else
    int old[n];
    for (int i = 0; i < n; i++)
        old[i] = b[from[i]] + b[i];
    for (int i = 0; i < n; i++)
        a[i] = old[i];
#endif
}

static void add_twice(int n, int *a, int *b, const int *to) {
#pragma hpf independent reduction(a, b)
    for (int i = 0; i < n; i++) {
        a[to[i] / 2] += i;
        b[to[i] / 3] += 2;
    }
}

int main(int argc, char **argv) {
    int n = argc > 1 ? atoi(argv[1]) : 37;
    int a[n], b[n], to[n], other[n], seen[n], plain[n];
#pragma hpf distribute a[block], b[cyclic], to[block], other[block], seen[block]
    for (int i = 0; i < n; i++) {
        a[i] = i * i, b[i] = 7 * i, plain[i] = n - i;
        to[i] = other[i] = (n - i + n / 3) % n;
    }

    int *const pairs[][2] = {{a, b}, {a, a}, {b, plain}, {plain, a}, {plain, plain}, {a, b}, {b, b}};
    for (int k = 0; k < 7; k++) {
        store_then_load(n, pairs[k][0], pairs[k][1], to, seen);
        permute(n, pairs[k][0], pairs[k][1], to);
        add_twice(n, pairs[k][0], pairs[k][1], to);
        for (int i = 0; i < n; i++)
            printf("%d: %d %d %d %d\n", i, a[i], b[i], plain[i], seen[i]);
        index_then_load(n, k % 2 ? to : other, to, pairs[k][0], seen);
        for (int i = 0; i < n; i++)
            printf("%d ", seen[i]);
    }
    return 0;
}
