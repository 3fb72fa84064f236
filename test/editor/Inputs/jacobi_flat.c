/* Plain C: flat arrays that change places, and a function that gets them as parameters. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static double relax(int n, int m, const double *old, double *next) {
    double change = 0;
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < m - 1; j++) {
            int k = i * m + j;
            next[k] = 0.25 * (old[k - m] + old[k + m] + old[k - 1] + old[k + 1]);
            change = fmax(change, fabs(next[k] - old[k]));
        }
    return change;
}

int main(int argc, char **argv) {
    int n = argc > 1 ? atoi(argv[1]) : 37, m = n + 6, steps = 0;
    double *u = calloc((size_t)m * n, sizeof *u), *v = malloc(sizeof *v * n * m);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            u[i * m + j] = v[i * m + j] = i == 0 ? j : 0;
    for (double change = 1; change > 0.05; steps++) {
        change = relax(n, m, u, v);
        double *spare = u;
        u = v;
        v = spare;
    }
    printf("%d steps\n", steps);
    for (int i = 0; i < n; i += 6)
        printf("%.12f\n", u[i * m + m / 2]);
    free(u);
    free(v);
    return 0;
}
