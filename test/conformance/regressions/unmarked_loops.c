// Loops without a directive that only look like reductions, or like loops with fixed bounds.
//
// CFLAGS: -O2
// ARGS: 41 23 0
#include "../sweeps/sweeps.h"
#include <math.h>

static int limit;
static int bound(void) { return limit; }

int main(int argc, char **argv) {
    read_arguments(argc, argv);
    double a[n], b[n][m];
#pragma hpf distribute a[block], b[block][*]
    for (int i = 0; i < n; i++) {
        a[i] = noise(i, 1);
        for (int j = 0; j < m; j++)
            b[i][j] = noise(i, j);
    }

    int seen = 0;
    for (int i = 0; i < n; i++)
        if (seen++)
            a[i] += 1;
    show("count in a test", a, sizeof a);

    limit = n;
    for (int i = 0; i < bound(); i++) {
        a[i] += 2;
        limit--;
    }
    show("moving bound", a, sizeof a);

    double largest = 0.1;
    for (int i = 0; i < n; i++)
        largest = fmaxf(largest, fabs(a[i] / 3));
    printf("%a %d %d\n", largest, seen, limit);

    for (int j = 0; j < m; j++) {
        double pivot;
        for (int i = 1; i < n; i++) {
            pivot = b[i - 1][j] / 2;
            b[i][j] -= pivot;
        }
    }
    show("declared between loops", b, sizeof b);
}
