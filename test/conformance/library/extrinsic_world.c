// A serial function shares the program's streams, returns what it stored through any kind of pointer, and may
// exit.
// STDIN: 11 22 33 44
// EXIT: 3
// CFLAGS: -Wall -Wextra -Wshadow -Wno-unknown-pragmas -Werror
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 12 };
struct pair {
    short low, high;
};
static struct pair pairs[N];
#pragma hpf distribute pairs[cyclic]

#pragma hpf extrinsic(serial)
static void read_into(int n, long x[n], long *block, long *one, FILE *log) {
    if (scanf("%ld %ld", &x[n - 1], &block[2]) != 2)
        abort();
    *one = x[n - 1] + block[2];
    printf("read %ld\n", *one);
    fprintf(log, "inside\n");
    errno = ERANGE;
}

#pragma hpf extrinsic(serial)
static struct pair reverse(struct pair *to, const struct pair *last, int *count) {
    for (int i = 0; i < 4; i++)
        to[i] = last[-i];
    if (count)
        *count += 4;
    return to[0];
}

#pragma hpf extrinsic(serial)
static void leave(const struct pair *all) {
    printf("leaving with %d\n", all[N - 1].high);
    exit(3);
}

static void forward(long *x, long *one, FILE *log) {
    long *block = calloc(3, sizeof *block);
    read_into(2, x, block, one, log);
    const int error = errno;
#pragma hpf independent
    for (int i = 0; i < N; i++)
        pairs[i] = (struct pair){x[1] + i, block[2] + *one * i + (error == ERANGE)};
    free(block);
}

static void farewell(void) { printf("farewell %d\n", pairs[1].low); }

int main(void) {
    long before, after, x[2] = {0}, one = 0;
    int counts[3] = {0};
    FILE *log = fopen("log.txt", "w");
    atexit(farewell);
    if (scanf("%ld", &before) != 1)
        return 1;
    fprintf(log, "before\n");
    forward(x, &one, log);
    if (scanf("%ld", &after) != 1)
        return 1;
    const long position = ftell(log);
    fclose(log);
    const struct pair first = reverse(pairs + 1, &pairs[N - 1], counts + 1);
    reverse(pairs, pairs + 7, NULL);
#pragma hpf independent
    for (int i = 0; i < N; i++)
        pairs[i].high += before + after + position + first.low + counts[1];
    for (int i = 0; i < N; i++)
        printf("%d %d\n", pairs[i].low, pairs[i].high);
    leave(pairs);
    return 0;
}
