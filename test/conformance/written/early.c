// What is computed before a loop reads nothing that the loop would not, and trusts nothing that it changes.
// CFLAGS: -std=c99 -pedantic -Wall -Werror -Wno-unknown-pragmas
#include <stdio.h>
#include <stdlib.h>

enum { N = 400000, DEBUG = 0 };
static long a[N], b[N];
#pragma hpf distribute a[block], b[block]

struct options {
    int on, offset;
};

void never_defined(int);

/* The offset is not set, and differs between processes; the second set of options does not exist. */
static void optional(const struct options *some, const struct options *none) {
    for (int i = 1; i < N / 8; i++) {
        a[i] = (a[i - 1] + 1) % 101;
        if (some->on)
            a[i] += b[i + some->offset] + b[i - none->offset];
        if (DEBUG)
            never_defined(i);
    }
}

static long scan(int from, int step) {
    long sum = 0;
    for (int i = from; i < N; i += step) {
        if (i < 0)
            break;
        sum = (3 * sum + a[i] + b[i]) % 1009;
    }
    return sum;
}

static const char *(name_of)(int i) {
    static const char low[] = "low", high[] = "high";
    return a[i] > 50 ? high : low;
}

static const char *level_of(int i) {
    static const char low[] = "low", high[] = "high";
    return a[i] > 50 ? high : low;
}

static void copy_bytes(void *to, const void *from, size_t size) {
    unsigned char *next = to;
    for (const unsigned char *byte = from; size > 0; size--)
        *next++ = *byte++;
}

static __attribute__((noreturn)) void stop(int i) {
    printf("%ld\n", a[i]);
    exit(0);
}

static long checked(int i) {
    if (i < N - 1)
        return a[i];
    stop(i);
}

int main(int argc, char **argv) {
    struct options now, list[] = {{0, 0}, {0, N / 4}, {0, N / 2}, {0, 3 * N / 4}};
#pragma hpf independent
    for (int i = 0; i < N; i++)
        b[i] = i % 89;
    now.on = argc > 5;
    now.offset = (int)((size_t)argv >> 12) % N;
    optional(&now, (struct options *)-1);
    printf("%ld\n", scan(N - 1, -argc));

    const char *first = level_of(0), *named = name_of(0);
    long count = 0;
    for (int i = 1; i < N; i++) {
        a[i] = (a[i - 1] + b[i]) % 101;
        count += (level_of(i) == first) + (name_of(i) == named);
    }
    printf("%ld\n", count);

    for (int k = 0; k < 4; k++) {
#pragma hpf independent
        for (int i = 0; i < N; i++)
            b[i] += k;
        for (int r = 0; r < 4; r++) {
            copy_bytes(&now, &list[r], sizeof now);
            for (int i = 0; i < N / 8; i++)
                count = (3 * count + b[now.offset + i]) % 1009;
        }
    }
    printf("%ld\n", count);

    _Pragma("GCC unroll 2") for (int i = 0; i < N; i++) b[i] = 2 * a[i];
    for (int i = 1;; i++)
        a[i] = (a[i - 1] + b[i] + checked(i)) % 101;
}
