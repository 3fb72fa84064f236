// Shapes come from types, parameters, mappings and `shape` directives; calls nest, and compile without a
// warning.
// CFLAGS: -std=c99 -pedantic-errors -Wall -Wextra -Wshadow -Wno-unknown-pragmas -Werror
#define mask broken
#define dim broken
#ifdef __HPF__
#include <hpf.h>
#define EITHER(call, value) call
#else
#define EITHER(call, value) value
#endif
#undef mask
#undef dim
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

struct grid {
    int n, m;
    long *u;
#pragma hpf shape u[n][m]
#pragma hpf distribute u[*][block]
};

static long sum_rows(int n, int m, long x[n][m]) {
    return EITHER(hpf_sum(x), n * m * (n * m - 1) / 2 + 0 * x[0][0]);
}

static long sum_flat(int n, int m, const long *x) {
#pragma hpf shape x[n][m]
    return EITHER(hpf_maxval(x), x[n * m - 1]);
}

int main(void) {
    int n = 5, m = 3;
    struct grid g = {5, 3, NULL};
    long(*a)[m] = malloc((n + 2) * sizeof *a), (*whole)[5][3] = malloc(sizeof *whole);
    long **rows = malloc(n * sizeof *rows), *plain = malloc(n * m * sizeof *plain), local[5][3],
         shifted[5][3];
#pragma hpf shape rows[n][m]
#pragma hpf distribute a[cyclic][*], whole[block][block], rows[block][*]
    g.u = malloc(n * m * sizeof *g.u);
    for (int i = 0; i < n; i++)
        rows[i] = malloc(m * sizeof **rows);
    for (int k = 0; k < (n + 2) * m; k++)
        a[k / m][k % m] = k;
    for (int k = 0; k < n * m; k++)
        g.u[k] = plain[k] = rows[k / m][k % m] = (*whole)[k / m][k % m] = local[k / m][k % m] = k;
    errno = EDOM;
    printf("%ld %ld %ld\n", EITHER(hpf_sum(a), 210L), sum_rows(n, m, a), sum_rows(n - 1, m, local));
    printf("%ld %ld\n", EITHER(hpf_sum(*whole), 105L), EITHER(hpf_dot_product(rows, g.u), 1015L));
    printf("%ld %ld %ld\n", sum_flat(n, m, plain), sum_flat(n, m, g.u), EITHER(hpf_sum(local[1]), 12L));
    EITHER(hpf_cshift(shifted, whole, hpf_count(g.u, .mask = rows) - a[4][0]), shifted[0][0] = 6);
    printf("%ld %d\n", shifted[0][0], errno == EDOM);
    for (int i = 0; i < n; i++)
        free(rows[i]);
    free(rows), free(a), free(whole), free(plain), free(g.u);
    return 0;
}
