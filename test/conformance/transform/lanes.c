// Iterations that run side by side keep every bit, whatever is left after whole groups.
//
// CFLAGS: -O2
// ARGS: 67 29
// ARGS: 9 3
// ARGS: 40 0
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct body {
    float x, y;
    double pull;
};

static void pairs(int n, int m) {
    struct body *b = malloc(n * sizeof *b);
#pragma hpf distribute b[cyclic(10)]
    for (int i = 0; i < n; i++)
        b[i] = (struct body){(float)(i * 7 % 13), (float)(i * 5 % 11), 0};
    int i, j, count = 0;
    double sum, d;
#pragma hpf independent new (j, sum, d) reduction(count)
    for (i = 0; i < n; i++) {
        const struct body *own = &b[i];
        sum = i;
        for (j = 0; j < m; j++) {
            d = b[j].x - own->x;
            sum += d / sqrt(d * d + 0.5) + sqrtf(b[j].y + b[i].y);
        }
        b[i].pull = sum;
        count += sum > 100;
    }
    for (i = 0; i < n; i++)
        printf("%a ", b[i].pull);
    printf("%d\n", count);
    free(b);
}

static void print(int n, double (*c)[n]) {
    double sum = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            sum = sum * 0.99 + c[i][j];
    printf("%a\n", sum);
}

static void products(int n, int m) {
    double(*a)[n] = malloc(n * sizeof *a), (*b)[n] = malloc(n * sizeof *b), (*c)[n] = malloc(n * sizeof *c);
#pragma hpf distribute a[block][*], b[block][*], c[block][*]
#pragma hpf independent
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            a[i][j] = 1.0 / (i + 2 * j + 1), b[i][j] = 1.0 / (3 * i + j + 2);

#pragma hpf independent
    for (int i = n - 1; i >= 0; i--) {
        const double scale = 1.0 / (i + 1);
        for (int j = 0; j < n; j++)
            c[i][j] = b[i][j];
        for (int k = 0; k < m; k++)
            for (int j = 1; j < n; j++)
                c[i][j] += scale * a[i][k] * b[k][j];
        c[i][0] -= c[i][n - 1];
    }
    print(n, c);

#pragma hpf independent
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double dot = c[i][j];
            for (int k = 0; k < m; k++)
                dot += a[i][k] * b[k][j];
            c[i][j] = dot;
        }
    print(n, c);

#pragma hpf independent
    for (int i = 0; i < n; i++)
        for (int j = 2; j <= n - 1; j++)
            for (int k = 0; k < m; k++)
                c[i][j] = c[i][j] / 2 + a[i][k] * b[k][j];
    print(n, c);
    free(a);
    free(b);
    free(c);
}

int main(int argc, char **argv) {
    if (argc < 3)
        return 2;
    pairs(atoi(argv[1]), atoi(argv[2]));
    products(atoi(argv[1]), atoi(argv[2]));
    return 0;
}
