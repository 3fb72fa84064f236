// An unsigned invariant that wraps around, compared with the index.
#include <stdio.h>

enum { N = 40 };
int a[N], b[N][5], c[N][N];
#pragma hpf distribute a[block], b[block][*], c[block][block]

static void choose(unsigned n, unsigned left) {
#pragma hpf independent
    for (int i = -3; i < 20; i++)
        b[i + 3][0] = a[(unsigned)i < n ? i + 5 : 0];
#pragma hpf independent
    for (unsigned i = 0; i < 30; i++) {
        long before = i - 1;
        b[i][1] = a[n > i - 1 ? i : 7];
        b[i][2] = a[i + left < n ? i + 3 : 7];
        b[i][3] = a[before < N ? before + 1 : 7];
        b[i][4] = a[i < n - 50 ? i : 0];
    }
}

static void bound(unsigned n) {
#pragma hpf independent
    for (size_t i = 0; i < n; i++)
        for (size_t j = i - 1; j < n; j++)
            c[i][j] += 1;
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (unsigned j = i; j < n; j--)
            c[i][j] += 2;
}

int main(void) {
    unsigned long sum = 0;
    for (int i = 0; i < N; i++)
        a[i] = i * i + 1;
    choose(N, -1u);
    bound(N);
    for (int i = 0; i < N; i++) {
        for (int j = 0; j < N; j++)
            sum = 31 * sum + c[i][j];
        printf("%d %d %d %d %d %d %lu\n", a[i], b[i][0], b[i][1], b[i][2], b[i][3], b[i][4], sum);
    }
}
