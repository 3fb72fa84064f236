/* One iteration alone updates members of an array that is not mapped. */
#include <stdio.h>

enum { N = 23, M = 4 };

static struct {
    int count;
    double weight;
} bins[M];
static double a[N];
#pragma hpf distribute a[block]

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        a[i] = 3 * i;
        if (i == N - 2)
            for (int j = 0; j < M; j++) {
                bins[j].weight += a[i] + j;
                bins[j].count++;
            }
    }
    for (int j = 0; j < M; j++)
        printf("%d %g\n", bins[j].count, bins[j].weight);
    return 0;
}
