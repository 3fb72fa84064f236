// Two names for one table of byte rows: a forall's mask is computed once, before any store.
#include <stdio.h>
#include <stdlib.h>

enum { N = 6 };

static void step(unsigned char **a, unsigned char **b) {
#ifdef __HPF__
#pragma hpf forall
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N / 2; j++)
            if (b[N - 1 - i][j] < 9) {
                a[i][j] = 20;
                a[i][j + N / 2] = 30;
            }
#else
    (void)b;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            a[i][j] = j < N / 2 ? 20 : 30;
#endif
}

int main(void) {
    unsigned char **a = malloc(N * sizeof *a);
#pragma hpf shape a[N][N]
#pragma hpf distribute a[block][*]
    for (int i = 0; i < N; i++)
        a[i] = calloc(N, 1);
    step(a, a);
    for (int i = 0; i < N; i++)
        printf("%d %d\n", a[i][0], a[i][N - 1]);
}
