// Each claim holds in some steps and fails in others. The arrays are mapped or not, as the arguments say.
// ARGS: 1 1
// ARGS: 0 1
// ARGS: 1 0
// ARGS: 0 0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 1501, WIDTH = 3 };
typedef struct {
    long low, high;
    unsigned flag : 3;
} pair;

static void show(const char *name, const long *a, int count) {
    unsigned long sum = 0;
    for (int i = 0; i < count; i++)
        sum = sum * 31 + (unsigned long)a[i];
    printf("%s %lu\n", name, sum);
}

static int bucket(int key) { return (key * 3 + 1) % N; }

static void scatter(long *a, const int *to, int step) {
#pragma hpf independent
    for (int i = N - 1; i >= 0; i--)
        a[to[i]] = a[to[i]] / 2 + i + step;
    show("scatter", a, N);
}

static void store_meets_read(long *a, const int *to, int step) {
#pragma hpf independent
    for (int i = 0; i < N / 2; i++)
        a[i] = a[step % 2 ? to[i] : N - 1 - to[i] / 2] % 1000 + 1;
    show("read", a, N);
}

static void two_levels(long *a, const int *to, const int *via) {
#pragma hpf independent
    for (int i = 0; i < N; i += 2)
        a[to[via[i]]] = i;
    show("levels", a, N);
}

static void through_function(long *a, const int *to) {
    int place;
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        place = bucket(to[i]);
        a[place] = 2 * a[place] % 1000 + i;
    }
    show("function", a, N);
}

static void masked(long *a, const int *to, const int *via) {
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        const int j = to[i];
        if (via[i] % 5 == 0)
            a[j] = a[j] / 3 + i;
    }
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        if (via[i] % 3)
            continue;
        if (a[to[i]] < i)
            a[to[i]] = i / 2;
    }
    show("masked", a, N);
}

static void rows(long *a, const int *to, int step) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int k = WIDTH * to[i]; k < WIDTH * to[i] + 1 + i % (WIDTH + step % 2); k++)
            a[k] = a[k] / 2 + i;
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        const long row[WIDTH] = {i, step, -i};
        memcpy(&a[WIDTH * to[i]], row, (size_t)(1 + step % 2) * sizeof *row);
    }
    show("rows", a, WIDTH * N);
}

static void members(pair *p, const int *to, const int *via) {
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        pair *mine = &p[to[i]];
        mine->low = p[via[i]].high + i;
    }
#pragma hpf independent
    for (int i = 0; i < N; i++)
        p[to[i]].flag = (p[to[i]].flag * 3u + (unsigned)i) % 8;
    long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (p[i].low + p[i].flag) * (i % 17);
    printf("members %ld\n", sum);
}

// Whether these are one array is known only to the caller.
void gather(long *into, const long *from, const int *to) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        into[i] = from[to[i]] + 1;
    show("gather", into, N);
}

static long plain[(WIDTH + 1) * N], mapped[(WIDTH + 1) * N];
static pair plain_pairs[N], mapped_pairs[N];
static int plain_to[N], mapped_to[N], plain_via[N], mapped_via[N];
#pragma hpf distribute mapped[block], mapped_pairs[block], mapped_to[block], mapped_via[cyclic]

int main(int argc, char **argv) {
    const int maps_targets = argc > 2 && atoi(argv[1]), maps_indices = argc > 2 && atoi(argv[2]);
    long *a = maps_targets ? mapped : plain;
    pair *p = maps_targets ? mapped_pairs : plain_pairs;
    int *to = maps_indices ? mapped_to : plain_to, *via = maps_indices ? mapped_via : plain_via;
    for (int i = 0; i < N; i++)
        to[i] = i * 7 % N, via[i] = i * 10 % N, p[i].high = i;
    for (int step = 0; step < 7; step++) {
        // One pair of iterations that lie far apart, then neighbors, then many, and then none again.
        if (step == 2)
            to[N - 1] = to[0];
        if (step == 3)
            to[N - 1] = (N - 1) * 7 % N, to[11] = to[10];
        for (int i = 0; i < N && (step == 4 || step == 5); i++)
            to[i] = step == 4 ? i * 7 % 100 : i * 11 % N;
        scatter(a, to, step);
        store_meets_read(a, to, step);
        two_levels(a, to, via);
        through_function(a, to);
        masked(a, to, via);
        rows(a, to, step);
        members(p, to, via);
        gather(a, a + (step % 3) * N / 2, to);
    }
    return 0;
}
