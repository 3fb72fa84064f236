// A statement of a forall stores twice to an element in some steps. The last store counts, as in plain C.
// ARGS: 1
// ARGS: 0
#include <stdio.h>
#include <stdlib.h>

enum { N = 3001, ROWS = 20, COLUMNS = 50 };
static long mapped[N], other[N], plain[N], table[ROWS][COLUMNS];
static int to[N];
#pragma hpf distribute mapped[block], other[block], to[block], table[block][block]

static void show(const char *name, const long *a) {
    unsigned long sum = 0;
    for (int i = 0; i < N; i++)
        sum = sum * 31 + (unsigned long)a[i];
    printf("%s %lu\n", name, sum);
}

static void through_pointers(long *a, const long *b, const int *where) {
#pragma hpf forall
    for (int i = 0; i < N; i++)
        a[where[i]] = b[i] + i;
    show("pointers", a);
}

static void by_name(void) {
#pragma hpf forall
    for (int i = 0; i < N; i++)
        mapped[to[i]] = i;
    show("store", mapped);
#pragma hpf forall
    for (int i = N - 1; i >= 0; i--) {
        other[i] = other[i] / 2 + i;
        if (i % 3)
            mapped[to[i]] += other[i];
    }
    show("update", mapped);
#pragma hpf forall
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            table[i][to[j] % COLUMNS] = i + 100L * j;
    for (int j = 0; j < COLUMNS; j++)
        printf("%ld%c", table[j % ROWS][j], j + 1 < COLUMNS ? ' ' : '\n');
}

int main(int argc, char **argv) {
    long *a = argc > 1 && atoi(argv[1]) ? mapped : plain;
    for (int step = 0; step < 4; step++) {
        for (int i = 0; i < N; i++)
            to[i] = step % 2 ? i * 7 % 31 * 90 : (i * 7 + step) % N;
        by_name();
        through_pointers(a, other, to);
    }
}
