// A flat subscript whose distance between rows is 0 at run time reads one row again and again.
#include <stdio.h>

enum { N = 8 };
int a[N][N], b[N][N];
#pragma hpf distribute a[block][*], b[block][*]

static void copy(int *to, const int *from, int distance) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            to[i * N + j] = from[i * distance + j];
}

int main(void) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            a[i][j] = 10 * i + j;
    for (int distance = 0; distance <= N; distance += N / 2) {
        copy(b[0], a[0], distance);
        printf("%d %d\n", b[1][2], b[N - 1][3]);
    }
}
