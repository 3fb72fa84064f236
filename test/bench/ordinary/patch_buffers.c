// Each iteration copies a patch with its rim into a private buffer by memcpy, works there, and copies the
// result back.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
enum { P = 32 };
int main(int argc, char **argv) {
    int tiles = argc > 1 ? atoi(argv[1]) : 32, steps = argc > 2 ? atoi(argv[2]) : 150, n = tiles * P + 2;
    double(*a)[n] = calloc(n, sizeof *a), (*b)[n] = calloc(n, sizeof *b);
#pragma hpf distribute a[block][*], b[block][*]
#pragma hpf independent
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
            a[i][j] = (i * 5 + j * 11) % 19;
    for (int t = 0; t < steps; t++) {
#pragma hpf independent
        for (int ti = 0; ti < tiles; ti++)
            for (int tj = 0; tj < tiles; tj++) {
                double in[P + 2][P + 2], out[P];
                for (int r = 0; r < P + 2; r++)
                    memcpy(in[r], &a[ti * P + r][tj * P], sizeof in[r]);
                for (int r = 1; r <= P; r++) {
                    for (int c = 1; c <= P; c++)
                        out[c - 1] = 0.25 * (in[r - 1][c] + in[r + 1][c] + in[r][c - 1] + in[r][c + 1]);
                    memcpy(&b[ti * P + r][tj * P + 1], out, sizeof out);
                }
            }
        double(*swap)[n] = a;
        a = b;
        b = swap;
    }
    double check = 0;
#pragma hpf independent reduction(check)
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
            check += a[i][j] * ((i + 3 * j) % 7 + 1);
    printf("%.9e\n", check);
}
