/* A generator in another file keeps static state; in one file this claim is refused, here it must not pass
 * silently. */
// APART: the run must decide from the summaries, too
#include <stdio.h>

#define N 100

unsigned draw(void);

static double noise[N];
#pragma hpf distribute noise[block]

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        noise[i] = draw() % 1000;

    double sum = 0;
    for (int i = 0; i < N; i++)
        sum += noise[i] * (i + 1);
    printf("%.1f %u\n", sum, draw());
    return 0;
}
