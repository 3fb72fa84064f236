/* What stands before and after a loop with counters or scratch is C89 without warnings. */
/* CFLAGS: -std=c89 -pedantic-errors -Wall -Wextra -Werror */
#include <stdio.h>
#include <stdlib.h>

static double a[50], b[100];
#pragma hpf distribute a[block], b[block]

static void update(int n, double *const w, double **total) {
    int i, j;
#pragma hpf independent new (w) reduction(total)
    for (i = 0; i < n; i++) {
        for (j = 0; j < 4; j++)
            w[j] = a[i] + j;
        if (w[0] < 0) {
            printf("element %d is negative\n", i);
            exit(1);
        }
        a[i] = w[3];
        total[i % 2][1] += w[1];
    }
}

int main(int argc, char **argv) {
    const double x = 20.5 * argc;
    double w[4], even[2] = {0}, odd[2] = {0}, *total[2], *p;
    int i, k;
    (void)argv;
    total[0] = even;
    total[1] = odd;
#pragma hpf independent
    for (i = argc, k = i + 1; i < x; i += 2, k++)
        b[k] = i;
#pragma hpf independent
    for (p = a; p < a + 50; p++)
        *p = 1;
    update(50, w, total);
    printf("%d %d %g %g %g %g\n", i, k, b[5], a[7], w[2], odd[1]);
    return 0;
}
