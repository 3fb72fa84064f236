// Time loops in several styles are tiled, at sizes that nothing divides, and keep every bit.
//
// ARGS: 811 37 23
// ARGS: 6007 5 11
// USUAL: it asks whether its loops were tiled
#include "tiled.h"

static int n, m, steps;

static double checksum(double (*u)[m]) {
    double sum = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            sum = sum * 0.999 + u[i][j];
    return sum;
}

static void fill(double (*u)[m], int salt) {
#pragma hpf independent
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            u[i][j] = (i * 37 + j * 11 + salt) % 101 / 7.0;
}

static void swapped(double (*u)[m], double (*v)[m]) {
    double weight = 0.25;
    for (int t = 0; t < steps; t++) {
#pragma hpf independent
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < m - 1; j++)
                v[i][j] = weight * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]);
        double(*held)[m] = u;
        u = v;
        v = held;
        weight *= 0.99;
        if (t % 9 == 8)
            printf("%a\n", u[n / 2][m / 2]);
    }
    report_tiles("swapped", checksum(u));
}

static void copied_back(double (*u)[m], double (*v)[m]) {
    int t = 0, i, j;
    while (t++ < steps) {
#pragma hpf independent new (j)
        for (i = 0; i < n; i++)
            for (j = 0; j < m; j++)
                v[i][j] = (u[(i + n - 1) % n][j] + u[(i + 1) % n][j] + u[i][(j + 1) % m]) / 3;
        for (i = 0; i < n; i++)
            for (j = 0; j < m; j++)
                u[i][j] = v[i][j];
    }
    report_tiles("copied back", checksum(u));
}

static void in_place(double (*u)[m], double (*v)[m]) {
    for (int t = 0; t < steps; t++) {
#ifdef __HPF__
        (void)v;
#pragma hpf forall
        for (int i = 2; i < n - 1; i++)
            for (int j = 1; j < m; j++)
                u[i][j] = (u[i - 2][j] + u[i + 1][j] + u[i][j - 1]) / 3;
#else
        for (int i = 2; i < n - 1; i++)
            for (int j = 1; j < m; j++)
                v[i][j] = (u[i - 2][j] + u[i + 1][j] + u[i][j - 1]) / 3;
        for (int i = 2; i < n - 1; i++)
            for (int j = 1; j < m; j++)
                u[i][j] = v[i][j];
#endif
    }
    report_tiles("in place", checksum(u));
}

struct clock {
    double time, step;
};

static void advance(double (*e)[m], double (*h)[m], struct clock *clock) {
#pragma hpf independent
    for (int j = 0; j < m; j++)
        e[0][j] = clock->time;
#pragma hpf independent
    for (int i = 1; i < n; i++) {
        const double *above = h[i - 1], *row = h[i];
        for (int j = 0; j < m; j++)
            e[i][j] -= clock->step * (row[j] - above[j]);
    }
#pragma hpf independent
    for (int i = 0; i < n - 1; i++)
        for (int j = 0; j < m; j++)
            h[i][j] -= clock->step * (e[i + 1][j] - e[i][j]);
    clock->time += clock->step;
}

static void coupled(double (*e)[m], double (*h)[m]) {
    struct clock clock = {0, 0.3};
    for (int t = 0;; t++) {
        advance(e, h, &clock);
        if (t == steps)
            break;
    }
    report_tiles("coupled", checksum(h));
}

int main(int argc, char **argv) {
    if (argc < 4)
        return 2;
    n = atoi(argv[1]);
    m = atoi(argv[2]);
    steps = atoi(argv[3]);
    shrink_cache();
    double(*u)[m] = malloc(n * sizeof *u), (*v)[m] = malloc(n * sizeof *v);
#pragma hpf distribute u[block][*], v[block][*]
    fill(u, 1);
    fill(v, 2);
    swapped(u, v);
    copied_back(u, v);
    in_place(u, v);
    fill(v, 3);
    coupled(u, v);
    free(u);
    free(v);
    return 0;
}
