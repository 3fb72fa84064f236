// Nests that wait: with a callee that reads a global, beside nests of another depth, and with a local extent.
#include "../transform/tiled.h"

enum { N = 203, M = 150, STEPS = 14 };

static double u[N][M], v[N][M], edge[N];
#pragma hpf distribute u[block][*], v[block][*], edge[block]

static double gain;
static struct {
    double weights[2];
} table;

static double damped(double x) { return gain * x; }
static double weighted(double x) { return table.weights[1] * x; }

static void show(const char *name) {
    double sum = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++)
            sum = sum * 0.999 + u[i][j] - v[i][j] / 3 + edge[i];
    printf("%s %a\n", name, sum);
}

static void global_in_callee(void) {
    for (int t = 0; t < STEPS; t++) {
        gain = 1.0 / (t + 2);
#pragma hpf independent
        for (int i = 1; i < N - 1; i++)
            for (int j = 0; j < M; j++)
                v[i][j] = damped(u[i - 1][j] + u[i + 1][j]);
#pragma hpf independent
        for (int i = 1; i < N - 1; i++)
            for (int j = 0; j < M; j++)
                u[i][j] += v[i][j];
    }
    for (int t = 0; t < STEPS; t++) {
        table.weights[1] = 1.0 / (t + 3);
#pragma hpf independent
        for (int i = 1; i < N - 1; i++)
            for (int j = 0; j < M; j++)
                v[i][j] = weighted(u[i - 1][j] + u[i + 1][j] + v[i][j]);
    }
}

static void local_extent(void) {
    enum { TERMS = 2 };
    for (int t = 0; t < STEPS; t++) {
#pragma hpf independent
        for (int i = 1; i < N - 1; i++)
            for (int j = 0; j < M; j++) {
                double terms[TERMS] = {u[i - 1][j], u[i + 1][j]};
                v[i][j] = (v[i][j] + terms[0] + terms[1]) / 3;
            }
    }
}

static void flat_strips(void) {
    double *p = malloc(sizeof(double) * N * M), *q = calloc(N * M, sizeof(double));
#pragma hpf shape p[N][M], q[N][M]
#pragma hpf distribute p[block][*], q[block][*]
    for (int k = 0; k < N * M; k++)
        p[k] = k % 17;
    for (int t = 0; t < STEPS; t++) {
#pragma hpf independent
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < M - 1; j++)
                q[i * M + j] = (p[(i - 1) * M + j] + p[(i + 1) * M + j] + p[i * M + j - 1]) / 3;
#pragma hpf independent
        for (int i = 1; i < N - 1; i++)
            q[i * M] += q[i * M + 1];
#pragma hpf independent
        for (int i = 1; i < N - 1; i++)
            edge[i] += q[i * M + M - 2];
        double *old = p;
        p = q;
        q = old;
    }
    for (int k = 0; k < N * M; k++)
        u[k / M][k % M] = p[k];
    free(p);
    free(q);
}

int main(void) {
    shrink_cache();
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++)
            u[i][j] = (i * 7 + j * 3) % 11;
    global_in_callee();
    show("global in callee");
    local_extent();
    show("local extent");
    flat_strips();
    show("flat strips");
}
