// An inspector follows the loop's own control flow, and notices a change in anything that this depends on.
// ARGS: 47
// ARGS: 3
#include <stdio.h>
#include <stdlib.h>

static int skew = 1;
static int shifted(int i, int n) { return (i + skew) % n; }

int main(int argc, char **argv) {
    int n = argc > 1 ? atoi(argv[1]) : 47, limit = 3, last = -1;
    int x[n], y[n], kind[n], *near[n], count[n];
#pragma hpf distribute x[block], y[block], kind[cyclic]
    for (int i = 0; i < n; i++) {
        x[i] = i * i % 101 + 1;
        kind[i] = i % 5;
        y[i] = 0;
        count[i] = i % 4;
        near[i] = malloc(4 * sizeof **near);
        for (int k = 0; k < 4; k++)
            near[i][k] = (i * 5 + k * k) % n;
    }

    for (int step = 0; step < 8; step++) {
        int j, k;
#pragma hpf independent
        for (int i = 0; i < n; i++) {
            int sum = 0, ends[2], unused[] = {1, 2, 3};
            switch (kind[i]) {
            case 0:
                sum += x[shifted(near[i][0], n)];
                break;
            case 1:
                sum += 2 * x[near[i][1]];
                __attribute__((fallthrough));
            case 2:
                sum += unused[i % 3];
                break;
            default:
                if (i % 2)
                    continue;
            }
            for (k = 0; k < count[i]; k++) {
                j = near[i][k];
                if (k == limit)
                    break;
                sum += j % 2 && x[j] > 50 ? 7 : x[j];
            }
            ends[0] = near[i][2], ends[1] = near[i][3];
            k = 0;
            do
                sum += x[ends[k] / 2];
            while (++k < 2);
            while (k < 3) {
                sum -= x[ends[k % 2]];
                k++;
            }
            if (kind[i] == 2)
                last = near[i][0];
            y[i] = sum;
        }
#pragma hpf independent
        for (int i = 0; i < n; i++) {
            int left = count[i];
            while (left > 0) {
                left--;
                y[i] += x[near[i][left]];
            }
        }
        for (int i = 0; i < n; i++)
            printf("%d ", y[i]);
        printf("%d\n", last);

        skew += step == 1;
        limit -= step == 2;
        count[n - 1] = step == 3 ? 4 : count[n - 1];
        near[n - 1][0] = step == 4 ? 0 : near[n - 1][0];
        if (step == 5)
            kind[n - 1] = 1;
        if (step == 6) {
            int *t = near[0];
            near[0] = near[n - 1], near[n - 1] = t;
        }
    }
    for (int i = 0; i < n; i++)
        free(near[i]);
    return 0;
}
