// A table of row pointers may hold plain rows among mapped ones.
#include <stdio.h>

enum { N = 8 };
int a[N][N], spare[N];
#pragma hpf distribute a[block][*]

int main(void) {
    int *rows[N];
    for (int i = 0; i < N; i++)
        rows[i] = i == N - 2 ? spare : a[i];
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            rows[i][j] = i + j;
    printf("%d %d\n", spare[3], a[N - 1][3]);
}
