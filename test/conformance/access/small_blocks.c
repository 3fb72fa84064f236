// Elements that are small blocks, named entry by entry: near and far, read and written, with and without
// holes.
#include <stdio.h>

enum { N = 203 };
static long u[N][3][3], v[N][3][3], far[N][3][3];
#pragma hpf distribute u[block][*][*], v[block][*][*], far[cyclic(2)][*][*]
static long weight[3] = {2, 3, 5};

#define ROW(F, r) F(r, 0) F(r, 1) F(r, 2)
#define ALL(F) ROW(F, 0) ROW(F, 1) ROW(F, 2)
#define RIM(F) ROW(F, 0) F(1, 0) F(1, 2) ROW(F, 2)

#define FILL(r, c) u[i][r][c] = i + 7 * r + c, v[i][r][c] = i * c - r, far[i][r][c] = 3 * i + r * c;
#define SMOOTH(r, c) v[i][r][c] = (u[i - 1][r][c] + weight[c] * u[i + 1][c][r]) % 1009;
#define BACK(r, c) u[i][r][c] = v[i][r][c] + r;
#define MIRROR(r, c) far[N - 1 - i][r][c] += u[i][r][c];
#define SHIFT(r, c) v[i + 1][r][c] = v[i + 1][1][1] + far[i][c][r];
#define SWEEP(r, c) u[i][r][c] = (u[i][r][c] + u[i - 1][c][r]) % 1013;

static void print(void) {
    long sum = 0;
    for (int i = 0; i < N; i++)
        for (int k = 0; k < 9; k++)
            sum += (u[i][k / 3][k % 3] + 3 * v[i][k / 3][k % 3] + 5 * far[i][k / 3][k % 3]) * (i + k + 1);
    printf("%ld\n", sum);
}

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        ALL(FILL)
    }
    for (int step = 0; step < 5; step++) {
#pragma hpf independent
        for (int i = 1; i < N - 1; i++) {
            ALL(SMOOTH)
        }
#pragma hpf independent
        for (int i = 1; i < N - 1; i++) {
            ALL(BACK)
        }
    }
    print();
#pragma hpf independent on home(u[i][0][0])
    for (int i = 0; i < N - 1; i++) {
        RIM(MIRROR)
    }
#pragma hpf independent on home(u[i][0][0])
    for (int i = 0; i < N - 1; i++) {
        RIM(SHIFT)
    }
    print();
    for (int i = 1; i < N; i++) {
        ALL(SWEEP)
    }
    print();
    return 0;
}
