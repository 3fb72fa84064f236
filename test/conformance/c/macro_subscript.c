// A subscript is a macro without parentheses, so it must get some before it is multiplied by a stride.
#include <stdio.h>

#define N 24
#define IP i + 1
#define IM i - 1
#define JP j + 1
#define SAME(x) x

static int u[N][N], v[N][N];
#pragma hpf distribute u[block][*], v[block][*]

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            u[i][j] = 100 * i + j * j;

#pragma hpf independent
    for (int i = 1; i < N - 1; i++)
        for (int j = 0; j < N - 1; j++)
            v[i][j] = u[IP][j] + 2 * u[IM][JP] + 3 * u[SAME(i + 1)][JP];

#pragma hpf independent
    for (int i = 0; i < N - 1; i++)
        for (int j = 0; j < N; j++)
            u[IP][j] = v[i][j] - i;

    for (int i = 0; i < N; i++)
        printf("%d %d %d\n", u[i][0], u[i][N / 2], v[i][N - 2]);
    return 0;
}
