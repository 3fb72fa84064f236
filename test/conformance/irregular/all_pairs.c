// A slot for each of 10^8 indirect references would not fit in memory, although the arrays are small.
// MAXRSS: 90
// MODES: mpi hybrid
// TIME: 60
#include <stdio.h>

enum { N = 10000 };
static int x[N], y[N], order[N];
#pragma hpf distribute x[block], y[block]

int main(void) {
    for (int i = 0; i < N; i++)
        x[i] = i % 13, order[i] = i * 7 % N;
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        int sum = 0;
        for (int j = 0; j < N; j++)
            sum += x[order[j]] * (j > i);
        y[i] = sum;
    }
    printf("%d %d\n", y[0], y[N / 2]);
    return 0;
}
