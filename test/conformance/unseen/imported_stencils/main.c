// Stencils that are defined after their loops or in another file, and name what the loops cannot see.
// APART: the run must decide from the summaries, too
#include <stdio.h>
#include <stdlib.h>

enum { N = 37, M = 23 };
static double a[N][M], b[N][M];
#pragma hpf distribute a[block][*], b[block][*]

double cross(int m, double u[][m], int i, int j), shifted(const double *u, int i, int j);
static double later(double u[][M], int i, int j);

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++)
            a[i][j] = (i * 7 + j * 3) % 11;
    double sum = 0;
#pragma hpf independent
    for (int i = 2; i < N - 2; i++)
        for (int j = 2; j < M - 2; j++)
            b[i][j] = cross(M, a, i, j) + later(a, i, j);
#pragma hpf independent reduction(sum)
    for (int i = 2; i < N - 2; i++)
        for (int j = 2; j < M - 2; j++)
            sum += shifted(*b, i, j) * (i + j);
    printf("%.1f\n", sum);
    return 0;
}

typedef double real;
static const int steps[] = {-2, 1, 2};
int reach = 2;
#define WEIGHT 3

static real later(real u[][M], int i, int j) { return WEIGHT * u[i + steps[j % 3]][j] + u[i][j - reach]; }
