// Loops of every form change over to their as-written text between trips, and leave it by any jump.
// CFLAGS: -Wall -Wextra -Wshadow -Werror -Wno-unknown-pragmas
#include <stdio.h>

enum { N = 200000 };
static int a[N];
#pragma hpf distribute a[block]

static void scramble(int seed) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        a[i] = (a[i] + i % 1013 * seed) % 1021;
}

static int first_run(int length) {
    for (int i = 1, run = 0;; i++) {
        a[i] += a[i - 1] % 2;
        run = a[i] > 1 ? run + 1 : 0;
        if (run == length || i == N - 1)
            return i;
    }
}

static const char *name_of(const int *p) { return *p < 0 ? "" : __func__; }

static void sort(int *v, int low, int high) {
    int i = low, j = high, pivot = v[(low + high) / 2];
    do {
        while (v[i] < pivot)
            i++;
        while (v[j] > pivot)
            j--;
        if (i <= j) {
            int t = v[i];
            v[i++] = v[j], v[j--] = t;
        }
    } while (i <= j);
    if (low < j)
        sort(v, low, j);
    if (i < high)
        sort(v, i, high);
}

static int count(void) {
    static int calls;
    calls++;
    return calls + a[calls % N] % 2;
}

int main(void) {
    int i = 0, tests = 0;
    scramble(3);
    while (tests++, ++i < N - 5) {
        if (a[i] % 7 == 0)
            continue;
        a[i] = (a[i] + a[i - 1]) % 1021;
    }
    printf("while %d %d %d\n", i, tests, a[N - 6]);

    scramble(5);
    do
        a[i] = (a[i] + a[i + 1]) % 1021;
    while (tests++, i-- > 3);
    printf("do %d %d %d\n", i, tests, a[3]);

    scramble(7);
    for (int *p = a + 1, *end = a + N; p != end; p++)
        *p = (p[0] + p[-1]) % 1021;
    printf("pointer %d\n", a[N - 1]);

    scramble(11);
    printf("return %d\n", first_run(N / 2));

    scramble(13);
    for (i = 1; i < N; i++) {
        switch (a[i] % 3) {
        case 0:
            goto next;
        case 1:
            a[i] += a[i - 1] % 5;
            break;
        default:
            if (i > N - 100)
                goto done;
        }
        a[i]++;
    next:;
    }
done:
    printf("goto %d %d\n", i, a[i - 1]);

    scramble(17);
    for (i = 1; i < N; i++) {
        static int seen;
        a[i] = (a[i - 1] + ++seen) % 1021;
    }
    for (i = 1; i < N; i++)
        a[i] = (a[i - 1] + a[i] + count() + name_of(&a[i])[0]) % 1021;
    printf("state %d\n", a[N - 1]);

    for (unsigned k = N - 2; k < N; k--)
        a[k] = (a[k] + a[k + 1]) % 1021;
    sort(a, 0, N - 1);
    scramble(19);
    printf("sorted %d %d\n", a[N / 3], a[N - 1]);
    return 0;
}
