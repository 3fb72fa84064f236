// False claims: a called function reads what another iteration stores, through an index array, a second
// pointer or a neighboring struct. A function that keeps state does not rule out calls through pointers.
#include <stdio.h>
#include <string.h>

enum { N = 3001, M = 4 };
struct view {
    long *data;
};
static struct body {
    long position, speed;
} bodies[N];
static long value[N], rows[N][M], *current, calls;
static int near[N];
static char text[N + 1];
#pragma hpf distribute value[block], near[block], rows[block][*], bodies[block]

static long element(const long *array, int k) { return array[k]; }
static long neighbor(int i) { return value[near[i]]; }
static long in_current(int k) { return current[k]; }
static long in_view(const struct view *v, int k) { return v->data[k]; }
static long speed_before(const struct body *b) { return b[-1].speed; }
static long twice(long x) { return 2 * x; }
static long counted(long x) { return x + calls++; }

static void show(void) {
    long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (value[i] + rows[i][1] + bodies[i].speed) * (i % 97 + 1);
    printf("%ld\n", sum);
}

static void apply(long (*function)(long)) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        value[i] = function(value[i]);
    show();
}

int main(void) {
    for (int i = 0; i < N; i++)
        near[i] = i * 7 % N, rows[i][1] = i + 1;
#pragma hpf independent
    for (int i = 0; i < N; i++)
        value[i] = element(value, near[i]) + 1;
#pragma hpf independent
    for (int i = 0; i < N; i++)
        value[i] = neighbor(i) + 1;
    show();

    current = value;
#pragma hpf independent
    for (int i = 1; i < N; i++)
        value[i] = in_current(i - 1) + 1;
    show();
    struct view all = {value};
#pragma hpf independent
    for (int i = 1; i < N; i++)
        value[i] = in_view(&all, i - 1) + 2;
#pragma hpf independent
    for (int i = 1; i < N; i++)
        bodies[i].speed = speed_before(&bodies[i]) + 1;
#pragma hpf independent
    for (int i = 1; i < N; i++)
        memcpy(rows[i], rows[i - 1], sizeof rows[i]);
    show();

    memset(text, 'a', N);
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        value[i] = (long)strlen(text);
        text[i] = i == 10 ? 0 : 'b';
    }
    apply(twice);
    apply(counted);
    return 0;
}
