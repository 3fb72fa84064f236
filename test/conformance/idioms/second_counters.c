// Counters and pointers that advance beside the index, in the header, in the body and in inner loops.
// ARGS: 23 5
// ARGS: 1 1
// ARGS: 4 0
#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define PUT(value) (*out++ = (value))
#define TWICE(x) ((x) + (x))

enum { N = 24, M = 6 };
static long a[N], b[3 * N], flat[N * M * 2], grid[N][M];
#pragma hpf distribute a[block], b[cyclic(4)], flat[block], grid[block][block]
static int cursor;

static void show(const char *what, long last) {
    unsigned long sum = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++)
            sum = sum * 31 + a[i] + 3 * b[3 * i + j % 3] + 5 * flat[2 * (i * M + j)] +
                  7 * flat[2 * (i * M + j) + 1] + 11 * grid[i][j];
    printf("%s %lu %ld\n", what, sum, last);
}

static void in_the_header(int n) {
    int i, j;
    long *p;
#pragma hpf independent
    for (i = 0, j = n - 1; i < n; i++, j--)
        a[j] = 10 * i + j;
    show("down", 100 * i + j);
#pragma hpf independent
    for (int k = n - 1, to = 2; k >= 0; to += 3, k--)
        b[to] = a[k] + to;
    show("declared", 0);
#pragma hpf independent
    for (p = b + 1, i = 0; i != n; ++i, p += 2)
        *p = a[i] - p[1];
    show("pointer", p - b);
#pragma hpf independent
    for (i = 0, j = n - 1; i < j; i++, j--) {
        const long t = a[i];
        a[i] = a[j];
        a[j] = t;
    }
    show("reversed", 100 * i + j);
#pragma hpf independent
    for (i = 1, j = i + 1; i <= n; i += 3, j++)
        b[j] += i;
    show("strided", 100 * i + j);
#pragma hpf independent
    for (const long *from = a, *end = a + n; from < end; from += 2)
        b[j++] = *from;
    show("walked", j);
#pragma hpf independent
    for (p = b + n, i = 0; b != p; p--, i++)
        *p += i;
    show("walked back", 100 * i + (p - b));
    i = j = n / 3;
#pragma hpf independent
    for (; i < n; i += 2)
        b[j++] += a[i];
    show("halved", 100 * i + j);
    i = n / 2, j = 0;
#pragma hpf independent on home(b[j])
    for (; i < n; i++, j = j + 2)
        b[j] = a[i];
    show("resumed", 100 * i + j);
}

static void in_the_body(int n, int m) {
    int k = 0;
    long *out = b;
    const long *in = a;
#pragma hpf independent
    for (int i = 0; i < n; i++) {
        b[k++] = a[i];
        b[++k] = -a[i];
        assert(k > 0);
        k += 1;
    }
    show("twice", k);
#pragma hpf independent
    for (size_t i = 0; i < (size_t)n; i++) {
        const long x = *in++;
        PUT(x + 1);
        PUT(TWICE(x));
    }
    show("macros", out - b + 1000 * (in - a));
    k = 1;
#pragma hpf independent
    for (int i = 0; i < n; i++) {
        if (a[i] % 3 == 0) {
            k += m + 1;
            continue;
        }
        if (a[i] % 2)
            flat[k++] = i;
        else
            k++;
        k += m;
    }
    show("branches", k);
    uint64_t state = 7;
    unsigned word = 1;
    unsigned char small = 250;
#pragma hpf independent
    for (int i = 0; i < n; i++) {
        state += 0x9e3779b97f4a7c15u;
        word -= 0x61c88647;
        a[i] = (long)(state >> 40) + word % 1000 + small++;
    }
    show("wrapping", (long)(state % 1000) + word + small);
    cursor = 3 * n;
#pragma hpf independent
    for (int i = 0; i < n; i++)
        b[--cursor] += i;
    show("static", cursor);
    k = 0;
#pragma hpf forall
    for (int i = 0; i < n; i++) {
        b[k] = a[i] + 1;
        k += 2;
    }
    show("forall", k);
}

static void in_inner_loops(int n, int m) {
    int k = 0;
    long *p = flat;
#pragma hpf independent
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            flat[k++] = i - j;
    show("flat", k);
#pragma hpf independent
    for (int i = 0; i < n; i++, p++)
        for (int j = 1; j < m; j++)
            for (int c = 0; c < 2; c++, p++)
                *p += i * j + c;
    show("three deep", p - flat);
    p = &grid[0][0];
#pragma hpf independent
    for (int i = 0; i < n; i++)
        for (int j = 0; j < M; j++)
            *p++ = i * j + 1;
    show("grid", p - &grid[0][0]);
#pragma hpf independent
    for (int i = 0; i < n; i++) {
        long *row = grid[i];
        for (int j = 0, from = i * m; j < m; j++, from++)
            *row++ += flat[from];
        *row = -1;
    }
    show("rows", 0);
}

static void without_directives(int n) {
    int k = 0;
    long *p = b;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < M; j++)
            grid[i][j] += flat[k++];
    show("unmarked", k);
    for (int i = 1; i < n; i++, p += 2)
        p[2] += p[0];
    show("recurrence", p - b);
    k = 0;
    for (int i = 0; i < n; i++)
        if (a[i] % 2)
            b[k++] = a[i];
    show("packed", k);
}

int main(int argc, char **argv) {
    const int n = atoi(argv[1]), m = atoi(argv[argc - 1]);
    in_the_header(n);
    in_the_body(n, m);
    in_inner_loops(n, m);
    without_directives(n);
    return 0;
}
