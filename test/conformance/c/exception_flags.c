// The program asks after a parallel loop whether any of its divisions was by zero.
#include <fenv.h>
#include <stdio.h>
enum { N = 60000 };
static double mass[N], speed[N];
#pragma hpf distribute mass[block], speed[block]
int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        mass[i] = i == N - 3 ? 0 : 1 + i % 4;
    feclearexcept(FE_ALL_EXCEPT);
#pragma hpf independent
    for (int i = 0; i < N; i++)
        speed[i] = 8 / mass[i];
    int trouble = fetestexcept(FE_DIVBYZERO) != 0;
    printf("division by zero: %d, %g\n", trouble, speed[7]);
}
