// Each batch fills a static buffer through a function, which main has also called once before the loop.
#include <math.h>
#include <stdio.h>

enum { BATCH = 1 << 14, BATCHES = 1500 };
static double draws[BATCH];

static void draw(unsigned state, int count, double *to) {
    while (count-- > 0)
        *to++ = (state = state * 1664525u + 1013904223u) / 4294967296.0;
}

int main(void) {
    draw(1, BATCH, draws);
    double sum = draws[BATCH - 1];
#pragma hpf independent new (draws) reduction(sum)
    for (int batch = 0; batch < BATCHES; batch++) {
        draw(batch * 7919u, BATCH, draws);
        for (int k = 0; k < BATCH; k++)
            sum += log(1 + draws[k]);
    }
    printf("checksum %.6e\n", sum);
    return 0;
}
