// `new` variables that hold something before their loop, or are read after it.
#include <math.h>
#include <stdio.h>

enum { N = 50, M = 6, LARGE = 20000 };
static double a[N][M];
static int to[N];
#pragma hpf distribute a[cyclic(4)][*]

static double large[LARGE], never_set[M + 1];
static int last_index;
struct state {
    double scale, sum;
};

static void report(const char *what) {
    double sum = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++)
            sum += a[i][j] * (i * M + j + 1);
    printf("%s %.2f %d\n", what, sum, last_index);
}

static void set_before(int width, double bias, int is_special) {
    double row[width + 1];
    struct state s = {3, 0};
    row[width] = 7;
    large[LARGE - 1] = 11;
#pragma hpf independent new (row, s, large, never_set, bias, width)
    for (int i = 0; i < N; i++) {
        if (is_special)
            bias = i;
        s.sum = 0;
        for (int j = 0; j < width; j++)
            s.sum += row[j] = large[j] = never_set[j] = i + j;
        for (int j = 0; j < width; j++)
            a[i][j] = s.scale * s.sum + row[j + 1] + large[LARGE - 1] + large[M] + never_set[j + 1] + bias;
    }
    report("before");
}

static void steers_a_store(void) {
    int offsets[2] = {0, 3};
    for (int i = 0; i < N; i++)
        to[i] = i * 7 % N;
#pragma hpf independent new (offsets)
    for (int i = 0; i < N; i++) {
        offsets[0] = to[i];
        a[(offsets[0] + offsets[1]) % N][0] = i;
    }
    report("steered");
}

static void read_after(void) {
    double row[M + 1] = {[M] = 5}, ragged[M] = {0}, whole = 0, t = -1, sometimes = -1, *pointer = NULL;
    struct state s = {2, 0};
#pragma hpf independent new (row, s, whole, t, sometimes, last_index)
    for (int i = N - 1; i >= 0; i -= 3) {
        t = modf(i * 0.75, &whole);
        if (i > 20)
            sometimes = i;
        last_index = i;
        s.sum = t + whole;
        for (int j = 0; j < M; j++)
            row[j] = i * j;
        a[i][1] = row[2] + s.sum;
    }
    printf("%g %g %g %g %g %g %g\n", row[3], row[M], s.scale, s.sum, whole, t, sometimes);
#pragma hpf independent new (ragged)
    for (int i = 0; i < N; i++) {
        ragged[i % M] = i;
        a[i][2] = ragged[i % M];
    }
#pragma hpf independent new (pointer)
    for (int i = 0; i < N; i++) {
        pointer = a[i];
        pointer[3] = i;
    }
    printf("%g %g %g\n", ragged[0], ragged[M - 1], pointer[3]);
    report("after");
}

int main(void) {
    set_before(M, 0.5, 0);
    steers_a_store();
    read_after();
}
