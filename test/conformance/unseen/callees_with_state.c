// Functions of the same file change, or read, what other iterations use.
#include <stdio.h>

#define N 60000

struct generator {
    unsigned state;
};

static int value[N], chain[N], bins[16], mapped_bins[16];
#pragma hpf distribute value[block], chain[block], mapped_bins[block]

static unsigned draw(struct generator *from) { return (from->state = from->state * 69069u + 1) >> 20; }

static int next_ticket(void) {
    static int tickets[1];
    return tickets[0]++;
}

static void count(int *counts, int i, const int *keys) { counts[keys[i] % 16]++; }
static void count_mapped(int key) { mapped_bins[key % 16]++; }
static int before(const int *element) { return element[-1] % 1000; }
static int previous(int i) { return chain[i - 1] % 1000; }
static void extend(int i) { chain[i] = chain[i - 1] % 997 + 2; }

static void show(void) {
    long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (long)(value[i] + chain[i] + bins[i % 16] + mapped_bins[i % 16]) * (1 + i % 11);
    printf("%ld\n", sum);
}

int main(void) {
    struct generator shared = {1};
#pragma hpf independent
    for (int i = 0; i < N; i++)
        value[i] = draw(&shared);
    show();
#pragma hpf independent
    for (int i = 0; i < N; i++)
        value[i] += next_ticket();
    show();
#pragma hpf independent
    for (int i = 0; i < N; i++)
        count(bins, i, value);
#pragma hpf independent
    for (int i = 0; i < N; i++)
        count_mapped(value[i]);
    show();
#pragma hpf independent
    for (int i = 1; i < N; i++)
        chain[i] = before(&chain[i]) + 1;
    show();
#pragma hpf independent
    for (int i = 1; i < N; i++)
        chain[i] = previous(i) + 3;
    show();
#pragma hpf independent
    for (int i = 1; i < N; i++)
        extend(i);
    show();
    return 0;
}
