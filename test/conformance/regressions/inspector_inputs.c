// Inspectors with an index array that counts from 1, an unset variable, hints for loops, and row pointers.
//
// CFLAGS: -O2
#include <stdio.h>
#include <stdlib.h>

enum { N = 60 };
static double x[N], y[N], grid[N][4];
static int place[N], start[N + 1];
#pragma hpf distribute x[block], y[block], place[block], grid[block][*]

static void show(void) {
    double sum = 0;
    for (int i = 0; i < N; i++)
        sum = sum * 0.9 + y[i];
    printf("%a\n", sum);
}

static void from_one(const int *index) {
#pragma hpf independent
    for (int i = 1; i <= N; i++)
        y[i - 1] = x[index[i]];
}

static void shifted(int shifts) {
    int shift;
    if (shifts)
        shift = 3;
#pragma hpf independent
    for (int i = 0; i < N; i++)
        y[i] += x[shifts ? (place[i] + shift) % N : place[i]];
}

static void hinted(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        double sum = 0;
#pragma GCC unroll 2
        for (int k = start[i]; k < start[i + 1]; k++)
            sum += x[place[k]];
#pragma GCC ivdep
        for (int k = 0; k < 3; k++)
            sum *= 1.5;
        y[i] = sum;
    }
}

static void through_rows(double **rows) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        y[i] = rows[place[i]][i % 4];
}

int main(void) {
    static double plain[N][4];
    double *rows[N];
    for (int i = 0; i < N; i++) {
        x[i] = i * i;
        start[i + 1] = i + 1 - (i % 3 == 1);
        for (int j = 0; j < 4; j++)
            plain[i][j] = -(grid[i][j] = i + j / 4.0);
    }
    for (int round = 0; round < 4; round++) {
        for (int i = 0; i < N; i++)
            place[i] = (i * 7 + round / 3) % N;
        from_one(place - 1);
        show();
        shifted(round == 3);
        show();
        hinted();
        show();
    }
    for (int round = 0; round < 6; round++) {
        for (int i = 0; i < N; i++)
            rows[i] = round == 0 || (round == 3 && i < N / 2) || (round == 4 && i > 0) ? grid[i]
                      : round == 2                                                     ? plain[N - 1 - i]
                                                                                       : plain[i];
        through_rows(rows);
        show();
    }
}
