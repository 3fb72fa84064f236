// Unsigned indices, bounds and offsets of 2^63 and more, in marked, unmarked and sequential loops.
#include <stdint.h>
#include <stdio.h>

enum { N = 600, M = 16 };
static long a[N], b[N], grid[N][M], wide[M][M];
#pragma hpf distribute a[block], b[block], grid[block][*], wide[block][block]

static void show(const char *what) {
    unsigned long sum = 0;
    for (int i = 0; i < N; i++)
        sum = sum * 3 + a[i] + 7 * b[i] + grid[i][i % M] + wide[i % M][i / M % M];
    printf("%s: %lu\n", what, sum);
}

static void headers(uint64_t base, uint64_t step) {
    uint64_t key, last = 0, where = 0, sum = 0;
    long best = -1;
#pragma hpf independent
    for (key = base; key < base + N; key++) {
        a[key - base] = key % 13;
        last = key;
    }
    printf("%lu %lu\n", key, last);
#pragma hpf independent reduction(maxloc : best, where)
    for (key = base + N - 1; key >= base; key--)
        if (a[key - base] > best) {
            best = a[key - base];
            where = key;
        }
    printf("%lu %lu\n", key, where);
#pragma hpf independent
    for (uint64_t k = base; k != base + N; k += 2)
        b[k - base] = a[k - base + 1];
#pragma hpf forall
    for (uint64_t k = base + 1; k <= base + N - 1; k++)
        b[k - base] += a[k - base - 1];
    for (uint64_t k = base; k < base + N; k++)
        a[k - base] += (k >> 3) % 5;
#pragma hpf independent reduction(sum)
    for (uint64_t k = 0; k <= UINT64_MAX - step; k += step)
        sum += k % 1009 + a[k / step];
#pragma hpf independent reduction(sum)
    for (uint64_t k = UINT64_MAX; k > step; k -= step)
        sum += k % 1013;
#pragma hpf independent reduction(sum)
    for (uint64_t k = base; k < 5; k++)
        sum += 1;
#pragma hpf independent reduction(sum)
    for (uint64_t k = 0; k < 0xF000000000000000; k += 0x0100000000000000)
        sum += a[k / 0x0100000000000000] * (k >> 58);
    printf("%lu\n", sum);
    show("headers");
}

static void inner_loops(uint64_t base, uint64_t limit) {
#pragma hpf independent
    for (int i = 0; i < N - M; i++)
        for (uint64_t k = 0; k < limit; k += 1ULL << 60)
            b[i] += a[i + k / (1ULL << 60)];
#pragma hpf independent
    for (int i = 0; i < M; i++)
#pragma hpf independent
        for (uint64_t k = i; k < limit; k += 1ULL << 60)
            wide[i][k / (1ULL << 60)] += i + k % 7;
#pragma hpf independent
    for (uint64_t i = 0; i < M; i++)
#pragma hpf independent
        for (uint64_t k = base + i; k < base + M; k++)
            wide[i][k - base] += i + k % 7;
    show("inner loops");
}

static void subscripts(uint64_t seed, size_t limit, size_t n) {
#pragma hpf independent
    for (size_t i = 0; i < n; i++)
        b[i] = a[i < limit ? i : limit] + a[i < SIZE_MAX ? i : 0] + a[i * 3 / 4 % limit];
#pragma hpf independent
    for (size_t i = 0; i < n; i++) {
        const long *row = grid[(seed + i) % 7];
        a[i] += row[3] + b[(seed + i) % n];
    }
    for (size_t i = 0; i < n; i++)
        b[i] += a[i < limit ? i : limit] + a[(seed + i) / 4 - seed / 4];
    show("subscripts");
}

static void in_order(uint64_t limit, uint64_t step, uint64_t seed) {
    long carry = 1;
    for (int round = 0; round < 20; round++)
        for (uint64_t k = 0; k < limit; k += step)
            a[k / step] = carry = (carry * 31 + a[k / step] + b[k / 0x0100000000000000]) % 1000;
    for (int round = 0; round < 20; round++)
        for (uint64_t k = 0; k < N; k++)
            b[(seed + k) % N] = carry = (carry * 17 + a[k % limit]) % 1000;
    show("in order");
}

int main(void) {
    const uint64_t bases[] = {1000, (1ULL << 63) - M / 2, (1ULL << 63) + 12345, UINT64_MAX - 2 * N};
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++)
            grid[i][j] = i + j;
    for (int k = 0; k < 4; k++) {
        headers(bases[k], UINT64_MAX / 500);
        inner_loops(bases[k], 5ULL * k << 60);
        subscripts(bases[k], k ? SIZE_MAX - k + 1 : 100, N);
        in_order((100 + 130ULL * k) * (UINT64_MAX / 500), UINT64_MAX / 500, bases[k]);
    }
    return 0;
}
