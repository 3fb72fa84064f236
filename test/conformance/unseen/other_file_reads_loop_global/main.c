/* The loop sets a global scalar that a function of another file reads. */
// APART: the run must decide from the summaries, too
#include <stdio.h>

#define N 90

double abscissa;
double integrand(void);

static double value[N];
#pragma hpf distribute value[block]

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        abscissa = 0.5 * i;
        value[i] = integrand();
    }
    double sum = 0;
    for (int i = 0; i < N; i++)
        sum += value[i] * (i + 1);
    printf("%.2f\n", sum);
    return 0;
}
