// Time loops that one parallel region spans, and some whose own statements do too much for that.
// ARGS: 23 9
// ARGS: 3 4
#include <stdio.h>
#include <stdlib.h>

static long relax(int n, long *x, int rounds) {
    long moved = 0;
    for (int round = 0; round < rounds; round++) {
#pragma hpf independent reduction(moved)
        for (int i = 0; i < n; i++)
            moved += x[i] = (3 * x[i] + round) % 101;
    }
    return moved;
}

int main(int argc, char **argv) {
    int n = argc > 2 ? atoi(argv[1]) : 9, steps = argc > 2 ? atoi(argv[2]) : 9;
    long *u = calloc(n, sizeof *u), *v = calloc(n, sizeof *v), plain[n], rows[n][5];
#pragma hpf distribute u[block], v[block], rows[cyclic][*]
    for (int i = 0; i < n; i++)
        for (int j = 0; j < 5; j++)
            u[i] = plain[i] = rows[i][j] = (i * i + j) % 17;

    long history = 0, best = 0, last = -1;
    int i, at = -1, step;
    for (step = 0; step < steps; step++) {
        long sum = step;
#pragma hpf independent reduction(sum) reduction(maxloc : best, at)
        for (i = 1; i < n - 1; i++) {
            last = v[i] = (u[i - 1] + 2 * u[i + 1] + plain[n - 1 - i]) % 1009;
            sum += v[i];
            if (v[i] > best) {
                best = v[i];
                at = i;
            }
        }
        long *t = u;
        u = v;
        v = t;
        if (sum % 3 == 0)
            continue;
        for (int pass = 0; pass < sum % 4; pass++) {
#pragma hpf independent
            for (int k = pass; k < n; k += 2)
                plain[k] = (plain[k] + u[(k + 1) % n] + sum) % 1009;
            history += plain[n - 1];
        }
#pragma hpf forall
        for (int k = 0; k < n - 1; k++)
            u[k] = u[k + 1] + 1;
        if (history > 4000)
            break;
    }
    printf("%d %d %ld %ld %d %ld\n", step, i, history, best, at, last);

    // The callee's own time loop runs within one iteration.
    do {
#pragma hpf independent
        for (int k = 0; k < n; k++)
            v[k] = relax(5, rows[k], 1 + k % 3);
    } while (--steps > 6);

    for (int round = 0; round < 3; round++) {
        struct {
            long found;
        } result = {-1};
#pragma hpf independent
        for (int k = 0; k < n; k++)
            if (k == n - 1 - round)
                result.found = v[k];
        history += result.found;
    }
    printf("%ld %ld\n", history, relax(n, u, 3));
    for (int k = 0; k < n; k++)
        printf("%ld %ld %ld %ld\n", u[k], v[k], plain[k], rows[k][4]);
    free(u);
    free(v);
    return 0;
}
