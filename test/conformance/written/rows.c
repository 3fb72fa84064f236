// Sequential nests through tables of rows: guarded neighbors, exchanged rows, and subscripts from 1.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    const int n = 260, m = 190;
    long **a = malloc(n * sizeof *a);
#pragma hpf shape a[n][m]
#pragma hpf distribute a[block][*]
    long *line = calloc(n * m, sizeof *line);
#pragma hpf distribute line[block]
    for (int i = 0; i < n; i++)
        a[i] = calloc(m, sizeof **a);

    for (int round = 0; round < 3; round++) {
#pragma hpf independent
        for (int i = 0; i < n; i++)
            for (int j = 0; j < m; j++)
                a[i][j] = (a[i][j] + i * 7 + j * round) % 101;

        long last = 0;
        for (int i = 0; i < n; i++)
            for (int j = 0; j < m; j++) {
                if (i > 0)
                    a[i][j] += a[i - 1][m - 1 - j] + last;
                if (i + 1 < n)
                    a[i][j] += a[i + 1][j];
                last = a[i][j] %= 103;
            }

        for (int k = 0; k < n; k++) {
            int best = k;
            for (int i = k + 1; i < n; i++)
                best = a[i][k % m] > a[best][k % m] ? i : best;
            long *row = a[k];
            a[k] = a[best], a[best] = row;
            for (int j = 1; j < m; j++)
                a[k][j] += a[k][j - 1] % 3;
        }

        long *from_one = line - 1;
        for (int k = 2; k <= n * m; k++)
            from_one[k] = (from_one[k - 1] * 3 + a[(k - 1) / m][(k - 1) % m]) % 1009;
        printf("%ld %ld %ld\n", a[0][m - 1], a[n - 1][m / 2], from_one[n * m]);
    }
    return 0;
}
