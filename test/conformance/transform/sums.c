// Sums whose addresses come from behind pointers, and sums that are too short to divide. All terms are exact.
//
// CFLAGS: -O2
// ARGS: 45 40
// ARGS: 16 0
// ARGS: 7 15
#include <stdio.h>
#include <stdlib.h>

struct field {
    float *cell;
    int rows, columns;
#pragma hpf shape cell[rows][columns]
#pragma hpf distribute cell[block][*]
};

static float through_members(struct field *f, const struct field *weights, int width) {
    float sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < f->rows; i++)
        for (int j = 0; j < width; j++)
            sum += f->cell[i * f->columns + j] * weights->cell[i * weights->columns + j];
    return sum;
}

// There is no table unless the test passes.
static double guarded(const double *x, double **table, int n) {
    double sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < n; i++)
        if (x[i] < 0)
            sum += table[0][i];
    return sum;
}

static double short_sums(const double *x, int n, int taps) {
    double all = 0, term;
    int t = -1;
    for (int s = 0; s < 3000; s++) {
        double echo = s, other = 0;
#pragma hpf independent reduction(echo, other)
        for (t = 1; t <= taps; t++) {
            if (t == 3)
                continue;
            term = x[(s + t) % n];
            echo = echo - term * t;
            other += term;
        }
        all += echo + 2 * other + t;
    }
    return all;
}

int main(int argc, char **argv) {
    if (argc < 3)
        return 2;
    const int n = atoi(argv[1]), m = atoi(argv[2]);
    struct field f = {NULL, n, m + 1};
    f.cell = malloc(sizeof(float) * n * (m + 1));
    double *x = malloc(n * sizeof *x);
    for (int i = 0; i < n; i++) {
        x[i] = i % 9;
        for (int j = 0; j <= m; j++)
            f.cell[i * f.columns + j] = (float)((i + 2 * j) % 5);
    }
    printf("%g %g\n", through_members(&f, &f, m), through_members(&f, NULL, 0));
    printf("%g %.1f\n", guarded(x, NULL, n), short_sums(x, n, m));
    free(f.cell), free(x);
    return 0;
}
