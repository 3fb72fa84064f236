// Functions of the loop's own file that keep state, print, read what the loop sets, or read a neighbor.
#include <stdio.h>
#include <stdlib.h>

#define N 60
static long x[N], scale, total;
#pragma hpf distribute x[block]

static long ticket(void) {
    static long last;
    return ++last;
}

static void note(int i) {
    if (x[i] % 13 == 0)
        printf("element %d\n", i);
}

static long scaled(int i) { return scale * i; }
static void count(long value) { total += value; }
static long before(const long *v, int i) { return v[(i + N - 1) % N]; }

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        x[i] = ticket() * 100 + rand() % 100;
#pragma hpf independent
    for (int i = 0; i < N; i++)
        note(i);
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        scale = x[i] % 7;
        x[i] += scaled(i);
    }
#pragma hpf independent reduction(total)
    for (int i = 0; i < N; i++) {
        total += i;
        count(x[i]);
    }
#pragma hpf independent
    for (int i = 0; i < N; i++)
        x[i] += before(x, i);
    printf("%ld %ld %ld\n", scale, total, x[N - 1]);
    return 0;
}
