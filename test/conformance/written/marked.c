// Marked loops that are too short or too dear to divide leave their variables as the divided ones would, also
// in a team of threads.
#include <stdio.h>

enum { N = 96, STEPS = 300 };
static long g[N][N], line[N], plain[N][N];
#pragma hpf distribute g[block][*]

static long dot(const long *x, const long *y, int n) {
    long sum = 0;
#pragma hpf independent reduction(sum)
    for (int k = 0; k < n; k++)
        sum += x[k] * y[k] % 7;
    return sum;
}

int main(void) {
    int i = -1, j = -1, where = -1;
    long last = 0, best = -1, total = 0;
    for (int step = 0; step < STEPS; step++) {
#pragma hpf independent reduction(total) reduction(maxloc : best, where)
        for (i = 0; i < N; i++)
            for (j = i; j < N; j++) {
                last = (g[i][j] + i * step + j) % 101;
                g[j][i] = g[i][j] = last;
                total += last;
                if (last + step > best) {
                    best = last + step;
                    where = i;
                }
            }
        total = total % 1000003 + i + j + last + where;
    }
    printf("mirrored %ld %ld %d %d %d\n", total, best, where, i, j);

    for (int step = 0; step < STEPS; step++)
        for (int r = 0; r < N; r++) {
#pragma hpf independent
            for (j = 0; j < N; j++)
                line[j] = g[r][j] + step;
            j = 1;
#pragma hpf independent
            for (; j < N - 1; j++)
                g[r][j] = (line[j - 1] + line[j + 1]) % 103;
        }
    printf("lines %ld %d\n", g[N / 2][N / 3], j);

    for (int r = 1; r < N; r++)
        for (int c = 0; c < r; c++)
            g[r][c] = dot(g[r], g[c], c + 1);
    printf("calls %ld\n", g[N - 1][N - 2]);

    for (int step = 0; step < 10; step++) {
#pragma hpf independent
        for (i = 0; i < N; i++)
            for (int k = 0; k < N; k++)
                for (j = 0; j < N; j++)
                    plain[i][j] += g[i][k] * (k + j) % 5;
    }
    printf("unmapped %ld\n", plain[N - 1][7] + plain[0][N - 1]);
    return 0;
}
