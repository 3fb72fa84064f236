// Lanes and jammed loops, with a hidden name, a compound literal, the halves of a complex number, and the
// program's own hints for loops.
//
// CFLAGS: -O2
#include <stdio.h>

enum { N = 35 };
static double x[N], y[N], a[N][N], c[N][N];
static _Complex double z[N][N];
#pragma hpf distribute x[block], y[block], a[block][*], c[block][*], z[block][*]

static void show(void) {
    double sum = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            sum = sum * 0.99 + y[i] + c[i][j] + __real__ z[i][j] - 3 * __imag__ z[i][j];
    printf("%a\n", sum);
}

static void hinted(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
#pragma GCC unroll 2
        for (int k = 0; k < N; k++)
            for (int j = 0; j < N; j++)
                c[i][j] += a[i][k] * a[k][j];
#pragma hpf independent
    for (int i = 0; i < N; i++)
#pragma GCC ivdep
        for (int k = 0; k < N; k++)
            for (int j = 0; j < N; j++)
                c[i][j] += a[i][k] * a[k][j];
#pragma hpf independent
    for (int i = 0; i < N; i++)
#pragma GCC ivdep
        for (int j = 0; j < N; j++)
            c[i][j] += a[j][i];
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        double sum = 0;
#pragma GCC ivdep
        for (int j = 0; j < N; j++)
            sum += x[j] * x[i];
        y[i] = sum;
    }
}

int main(void) {
    for (int i = 0; i < N; i++) {
        x[i] = i % 7 + 0.5;
        for (int j = 0; j < N; j++)
            z[i][j] = a[i][j] = (i + 2 * j) % 5 / 8.0;
    }
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        int j = i % 3;
        double sum = j;
        for (int j = 0; j < N; j++)
            sum += x[j] * x[i];
        y[i] = sum + j;
    }
    show();
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        const double *own = (double[]){x[i], i};
        double sum = 0;
        for (int j = 0; j < N; j++)
            sum += x[j] * x[i];
        y[i] = sum + own[0] * own[1];
    }
    show();
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int k = 0; k < N; k++)
            for (int j = 0; j < N; j++)
                __imag__ z[i][j] += a[k][j] * __real__ z[i][j];
    show();
    hinted();
    show();
}
