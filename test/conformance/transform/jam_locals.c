// Matrix products whose locals hide other names, or stand in a bound.
#include <stdio.h>

enum { N = 43 };
double a[N][N], b[N][N], c[N][N], x[N];
#pragma hpf distribute a[block][*], c[block][*]

int main(void) {
    for (int i = 0; i < N * N; i++)
        a[i / N][i % N] = i % 7, b[i / N][i % N] = i % 5, x[i % N] = i % N;
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        double t = x[i];
        c[i][0] = t;
        for (int k = 0; k < N; k++)
            for (int j = 0; j < N; j++) {
                double t = a[i][k] * b[k][j];
                c[i][j] += t;
            }
    }
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int k = 0; k < N; k++) {
            double r = a[i][k];
            for (int j = 0; j < N - (int)sizeof r; j++)
                c[i][j] += r * b[k][j];
        }
    double sum = 0;
    for (int i = 0; i < N * N; i++)
        sum += c[i / N][i % N] * (i % 11);
    printf("%.1f\n", sum);
    return 0;
}
