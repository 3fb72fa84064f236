/* One iteration makes a function of another file raise a global flag, which then steers the program. */
// APART: the run must decide from the summaries, too
/* TIME: 8 */
#include <stdio.h>

#define N 90

extern int went_negative;
double clipped(double density);

static double rho[N];
#pragma hpf distribute rho[block]

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        rho[i] = clipped(i == 80 ? -1 : i);
    if (went_negative) {
        puts("a density was negative");
        return 0;
    }
    double mass = 0;
#pragma hpf independent reduction(mass)
    for (int i = 0; i < N; i++)
        mass += rho[i] * (i + 1);
    printf("mass %.1f\n", mass);
    return 0;
}
