// Headers and bodies that OpenMP would misread if they were handed to it as they stand.
#include <stdio.h>

long a[1000], b[20][50];
int big[400000];

static long checksum(void) {
    long sum = 0;
    for (int i = 0; i < 1000; i++)
        sum += (a[i] + b[i / 50][i % 50]) * (i % 13);
    return sum;
}

static void starts_that_change(long t, long j) {
#pragma hpf independent
    for (long i = t; i < 1000; i++) {
        t = i * 2;
        a[i] = t + 1;
    }
#pragma hpf independent
    for (long i = j; i < 20; i++)
        for (j = 0; j < 50; j++)
            b[i][j] = i + j;
#pragma hpf independent
    for (long i = big[0]; i < 400000; i++)
        big[i] = 300000;
    printf("%ld %d\n", checksum(), big[200001]);
}

static void bound_names_index(void) {
    int i;
#pragma hpf independent
    for (i = 0; i < (int)(sizeof a / sizeof a[i]); i++)
        a[i] = i * 13L;
    printf("%ld %d\n", checksum(), i);
}

static void unusual_sums(void) {
    long skipping = 0;
    __extension__ __int128 wide = 1;
#pragma hpf independent reduction(skipping)
    for (int i = 0; i < 999; i++) {
        if (i % 3)
            goto next;
        skipping += i;
    next:;
    }
#pragma hpf independent reduction(wide)
    for (int i = 0; i < 999; i++)
        wide += i;
#pragma hpf independent reduction(skipping)
    for (int i = -2000000000; i < 2000000000; i += 100000000)
        skipping += i;
    printf("%ld %ld\n", skipping, (long)wide);
}

static void spliced_lines(void) {
    // clang-format off
#pragma hpf independent
    for (int i = 0; i < 100; i += 2) { \
        a[i] = i; \
    }
    // clang-format on
    printf("%ld\n", checksum());
}

int main(void) {
    starts_that_change(5, 3);
    bound_names_index();
    unusual_sums();
    spliced_lines();
    return 0;
}
