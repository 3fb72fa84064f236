// Pencils across the distributed dimension are copied to a scratch block, transformed, and stored back in
// place.
#include <stdio.h>

enum { N = 64, W = 16, STEPS = 400 };
typedef struct {
    double re, im;
} pair;
static pair field[N][N][N];
#pragma hpf distribute field[block][*][*]

static void rotate(pair pencil[N][W]) {
    for (int span = 1; span < N; span *= 2)
        for (int base = 0; base < N; base += 2 * span)
            for (int k = base; k < base + span; k++)
                for (int w = 0; w < W; w++) {
                    pair p = pencil[k][w], q = pencil[k + span][w];
                    pencil[k][w] = (pair){0.6 * p.re + 0.8 * q.im, 0.6 * p.im + 0.8 * q.re};
                    pencil[k + span][w] = (pair){0.6 * q.re - 0.8 * p.im, 0.6 * q.im - 0.8 * p.re};
                }
}

static void pass(pair in[N][N][N], pair out[N][N][N]) {
#pragma hpf independent
    for (int j = 0; j < N; j++)
        for (int first = 0; first <= N - W; first += W) {
            pair pencil[N][W];
            for (int k = 0; k < N; k++)
                for (int w = 0; w < W; w++) {
                    pencil[k][w].re = in[k][j][first + w].re;
                    pencil[k][w].im = in[k][j][first + w].im;
                }
            rotate(pencil);
            for (int k = 0; k < N; k++)
                for (int w = 0; w < W; w++) {
                    out[k][j][first + w].re = pencil[k][w].re;
                    out[k][j][first + w].im = pencil[k][w].im;
                }
        }
}

int main(void) {
#pragma hpf independent
    for (int k = 0; k < N; k++)
        for (int j = 0; j < N; j++)
            for (int i = 0; i < N; i++)
                field[k][j][i] = (pair){(k * 7 + j * 5 + i * 3) % 19, (k + j + i) % 7};
    for (int step = 0; step < STEPS; step++)
        pass(field, field);
    double sum = 0;
    for (int k = 0; k < N; k++)
        for (int j = 0; j < N; j++)
            for (int i = 0; i < N; i++)
                sum += field[k][j][i].re * (1 + (k * 3 + j * 2 + i) % 13);
    printf("checksum %.3f\n", sum);
    return 0;
}
