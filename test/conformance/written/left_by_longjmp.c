// longjmp leaves sequential loops over mapped arrays, a time loop with waiting nests, and an array's scope.
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 20000 };
static long a[N], b[N];
#pragma hpf distribute a[block], b[block]
static jmp_buf back;

static void check(long value) {
    if (value)
        longjmp(back, 1);
}

static void recur(void) {
    for (int t = 0; t < 50; t++)
        for (int i = 1; i < N; i++) {
            a[i] = (a[i - 1] * 3 + a[i * 7 % N] + 1) % 1009;
            if (t == 40 && i == 777)
                longjmp(back, 1);
        }
}

static void steps(void) {
    for (int t = 0; t < 50; t++) {
#pragma hpf independent
        for (int i = 1; i < N - 1; i++)
            b[i] = (a[i - 1] + a[i + 1]) / 2;
#pragma hpf independent
        for (int i = 1; i < N - 1; i++)
            a[i] = b[i] + 1;
        if (t == 7)
            check(t);
    }
}

static void scoped(void) {
    long own[N];
#pragma hpf distribute own[block]
#pragma hpf independent
    for (int i = 0; i < N; i++)
        own[i] = a[i] + i;
    b[5] += own[N / 2];
    check(1);
}

static void on_same_stack(void) {
    long plain[N], *p = plain + 100;
#pragma hpf independent
    for (int i = 0; i < N; i++)
        plain[i] = b[i];
    for (int i = 1; i < N - 100; i++)
        p[i] += plain[i + 99] % 5;
    a[9] += plain[N - 1];
}

static void show(void) {
    long sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < N; i++)
        sum += (b[i] += a[i]) * (i % 11);
    printf("%ld\n", sum);
}

int main(void) {
    void (*const stages[])(void) = {recur, steps, scoped, on_same_stack};
    setenv("HPF_CACHE_SIZE", "256", 1);
    for (volatile int k = 0; k < 12; k++) {
        if (!setjmp(back))
            stages[k % 4]();
        show();
    }
    return 0;
}
