/* Updates that collide, under bare claims: every operator and spelling, into every kind of array. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 20011, BINS = 37 };

static int key[N];
static long mapped[BINS], mapped_bits[N / 8 + 1];
#pragma hpf distribute key[block], mapped[cyclic], mapped_bits[block]

typedef struct {
    int size;
    long fixed[BINS];
    long *heap;
} table;

static void show(const char *name, const long *values, int count) {
    unsigned long hash = 0;
    for (int k = 0; k < count; k++)
        hash = hash * 31 + (unsigned long)values[k];
    printf("%s %lu\n", name, hash);
}

static void sums(long *into) {
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        const int k = key[i];
        into[k]++;
        --into[(k + 1) % BINS];
        into[k] += i;
        into[k / 2] -= 3;
        into[k] = into[k] + 5;
        into[k] = i + into[k] - 1;
        *(into + k) += 2;
        long *pair = &into[k / 3];
        pair[1] += k;
        if (k % 5 == 0)
            into[0]++;
    }
}

static void operators(void) {
    long any[BINS] = {0}, all[BINS], odd[BINS] = {0}, product[BINS], most[BINS], least[BINS];
    double peak[BINS];
    for (int k = 0; k < BINS; k++)
        all[k] = -1, product[k] = 3, most[k] = 500 * k, least[k] = k, peak[k] = k % 2 ? NAN : 20000;
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        const int k = key[i];
        any[k] |= i & (k << 3);
        all[k] &= ~(i % 1000 ? 0 : i);
        odd[k] ^= i;
        product[k] *= i % 997 ? 1 : -2;
        if (i > most[k])
            most[k] = i;
        if (least[k] > i % 101 + 3)
            least[k] = i % 101 + 3;
        peak[k] = fmax(peak[k], i);
    }
    show("|", any, BINS), show("&", all, BINS), show("^", odd, BINS), show("*", product, BINS);
    show("max", most, BINS), show("min", least, BINS);
    for (int k = 0; k < BINS; k++)
        printf("%g\n", peak[k]);
}

static void members(table *t) {
    table own = {.size = BINS};
    struct {
        char name;
        double mass;
        int count;
        float at[2];
    } cells[BINS] = {{0}};
    for (int k = 0; k < BINS; k++)
        cells[k].name = (char)('A' + k);
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        t->fixed[key[i] % t->size] += i;
        t->heap[key[i]]++;
        own.fixed[i % own.size] ^= i;
        cells[key[i]].mass += 0.5 * cells[key[i]].name;
        cells[key[i]].count++;
        for (int d = 0; d < 2; d++)
            cells[key[i]].at[d] += (float)(d + 1);
    }
    show("fixed", t->fixed, BINS), show("heap", t->heap, BINS), show("own", own.fixed, BINS);
    for (int k = 0; k < BINS; k++)
        printf("%c %g %d %g %g\n", cells[k].name, cells[k].mass, cells[k].count, cells[k].at[0],
               cells[k].at[1]);
}

static void formulas(int n) {
    static long neighbors[N + 1], pairs[BINS][BINS], bits[64][N / 64 + 1];
    long *flat = calloc((size_t)n * n, sizeof *flat), columns[BINS] = {0};
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        neighbors[i] += key[i];
        neighbors[i + 1] -= 2 * key[i];
        pairs[key[i]][i % BINS]++;
        flat[key[i] * n + i % n]++;
        mapped_bits[i / 8] |= (key[i] & 1) << i % 8;
        for (int j = 0; j < BINS; j++)
            columns[j] += key[i] * j;
    }
#pragma hpf independent
    for (int r = 0; r < 64; r++)
#pragma hpf independent
        for (int i = 0; i < N; i++)
            bits[r][i / 64] |= (long)((i + r) % 3 == 0) << i % 63;
    show("neighbors", neighbors, N + 1), show("flat", flat, n * n), show("columns", columns, BINS);
    show("pairs", pairs[5], BINS), show("bits", bits[9], N / 64 + 1), show("mapped", mapped_bits, N / 8 + 1);
    free(flat);
}

/* The claim holds, since `to` is a permutation; but an iteration must see its own update. */
void update_then_read(int n, const int *to, long *into, const long *from, long *seen) {
#pragma hpf independent
    for (int i = 0; i < n; i++) {
        into[to[i]] += i;
        seen[i] = from[to[i]];
    }
}

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        key[i] = (int)(i * 2654435761u >> 9) % BINS;
    long declared[BINS] = {7};
    table t = {BINS, {1, 2}, calloc(BINS, sizeof(long))};
    sums(declared), sums(t.heap), sums(mapped);
    show("declared", declared, BINS), show("heap", t.heap, BINS), show("mapped", mapped, BINS);
    operators();
    members(&t);
    formulas(BINS);

    static int to[N];
    static long values[N], seen[N];
    for (int i = 0; i < N; i++)
        to[i] = N - 1 - i;
    update_then_read(N, to, values, values, seen);
    show("seen", seen, N);
    free(t.heap);
    return 0;
}
