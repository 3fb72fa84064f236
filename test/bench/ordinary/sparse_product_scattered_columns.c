// A sparse product whose columns are scattered over the whole vector, so that local and remote ones alternate
// at random.
#include <stdio.h>

enum { N = 12000, PER_ROW = 100, STEPS = 300 };
static int start[N + 1], column[N * PER_ROW];
static double entry[N * PER_ROW], x[N], y[N];
#pragma hpf distribute(block)::column, entry, x, y

static int scramble(unsigned k) {
    k = (k ^ k >> 15) * 2246822519u;
    k = (k ^ k >> 13) * 3266489917u;
    return (int)((k ^ k >> 16) % N);
}

int main(void) {
    for (int i = 0; i <= N; i++)
        start[i] = i * PER_ROW;
#pragma hpf independent
    for (int k = 0; k < N * PER_ROW; k++) {
        column[k] = scramble((unsigned)k);
        entry[k] = (1 + k % 3) / (2.0 * PER_ROW);
    }
#pragma hpf independent
    for (int i = 0; i < N; i++)
        x[i] = 1 + i % 7;
    for (int step = 0; step < STEPS; step++) {
#pragma hpf independent
        for (int i = 0; i < N; i++) {
            double sum = 0;
            for (int k = start[i]; k < start[i + 1]; k++)
                sum += entry[k] * x[column[k]];
            y[i] = sum;
        }
#pragma hpf independent
        for (int i = 0; i < N; i++)
            x[i] = 0.5 * y[i] + i % 5;
    }
    double sum = 0;
    for (int i = 0; i < N; i++)
        sum += x[i] * (1 + i % 13);
    printf("checksum %.5f\n", sum);
    return 0;
}
