// Tests of the indices keep iterations apart, and loops skip those that cannot pass; some only seem to.
//
// CFLAGS: -O2
// ARGS: 37
// ARGS: 4
// ARGS: 2
#include <stdio.h>
#include <stdlib.h>

static int n;

static void print(double (*u)[n]) {
    double sum = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            sum = sum * 0.99 + u[i][j];
    printf("%a\n", sum);
}

#define RELAX(i, j) u[i][j] = 0.2 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) + 1.0 / (i + j)

static void wrapping(double (*u)[n], int shift, unsigned long long seed) {
    for (int i = 1; i < n - 1; i++)
        if ((unsigned)shift >= 1000)
            for (int j = 0; j < n; j++)
                u[i][j] += u[i + shift][j] / 2;
#pragma hpf independent
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            if (!((seed + j) % 3))
                u[i][j] += 1;
}

typedef struct {
    double x, y;
} pair;

static double sum_of(pair p) { return p.x + p.y; }

// A bound or a variable changes under another name.
static void other_names(double (*u)[n]) {
    pair p = {1, 2};
    for (int i = 0; i < n; i++) {
        if (i == 3)
            p.x = 5;
        u[i][0] += sum_of(p);
    }
#pragma hpf independent
    for (int i = 0; i < n; i++) {
        int end = n, *left = &end;
        double term = 1, *next = &term;
        for (int j = 0; j < end; j++)
            if (j % 3 == 0)
                u[i][j] += 1, *left -= 2;
        for (int j = 0; j < n; j++) {
            if (j == 3)
                *next = 5;
            u[i][j] += term;
        }
    }
}

static void remainder_test(double (*u)[n], int color) {
#pragma hpf independent
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
            if ((i + j) % 2 == color)
                RELAX(i, j);
}

static void skipping(double (*u)[n], int color) {
    int i, j;
    for (i = 1; i < n - 1; i++)
        for (j = n - 2; j >= 1; j--) {
            const int parity = (i ^ j) & 1;
            if (parity != color)
                continue;
            RELAX(i, j);
        }
}

static void by_columns(double (*u)[n], int color) {
#pragma hpf independent
    for (size_t j = 1; j <= (size_t)n - 2; j++)
        for (size_t i = 1; i <= (size_t)n - 2; i++)
            if ((i + j + color) & 1)
                RELAX(i, j);
}

// The dividend is negative for some, and their remainder then is no color.
static void thirds(double (*u)[n], int color) {
#pragma hpf independent
    for (int i = 0; i < n; i++)
        for (int j = 1; j < n; j++)
            if ((i - j) % 3 == color && j != 5)
                u[i][j] += u[i][j - 1] / 2;
}

static void near_misses(double (*u)[n], int color) {
    // All pass if there is no such color.
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
            if ((i + j) % 2 != color)
                RELAX(i, j);
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
            if ((i + j) % 2 == 0)
                u[i][j] += u[i - 1][j - 1] / 2;
#pragma hpf independent
    for (int i = 1; i < n - 1; i++) {
        int count = 0;
        for (int j = 1; j < n - 1; j++) {
            count++;
            if (j % 2 == 0)
                u[i][j] += count;
        }
        for (int j = 1; j < n - 1; j++)
            if (j % 2 == 0)
                u[i][j] += u[i][j - 1];
            else
                u[i][j] /= 2;
        // The first element changes on the way.
        int flag[1] = {1};
        for (int j = 1; j < n; j++)
            if (flag[0])
                u[i][j] += 1, flag[0] = 0;
            else
                u[i][j] = u[i][j - 1] / 2, flag[0] = 1;
    }
}

static void pivots(double (*u)[n]) {
    for (int k = 0; k < n; k++) {
#pragma hpf independent
        for (int i = 0; i < n; i++)
            if (i != k)
                for (int j = 1; j < n - 1; j++)
                    u[i][j] = u[i][j] / 2 - u[i][k] * u[k][j] / 64;
    }
#pragma hpf independent
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            u[i][j] += u[i][0] / 2 + u[i][n - 1] / 4;
}

int main(int argc, char **argv) {
    if (argc < 2)
        return 2;
    n = atoi(argv[1]);
    double(*u)[n] = calloc(n, sizeof *u);
#pragma hpf distribute u[block][*]
    for (int color = -1; color < 3; color++) {
        remainder_test(u, color);
        skipping(u, color);
        by_columns(u, color + 1);
        thirds(u, color);
        print(u);
        near_misses(u, color);
        print(u);
    }
    wrapping(u, 1 - argc, -1000ULL * argc);
    other_names(u);
    print(u);
    pivots(u);
    print(u);
    free(u);
    return 0;
}
