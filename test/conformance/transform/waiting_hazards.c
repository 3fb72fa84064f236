// Sequential code between nests that wait sees, and changes, what it would in order.
// USUAL: it asks whether its loops were tiled
#include "tiled.h"
#include <string.h>

enum { N = 203, M = 19, STEPS = 14 };

static double u[N][M], v[N][M];
#pragma hpf distribute u[block][*], v[block][*]
#pragma hpf dynamic u, v

static double weights[M];

static double checksum(void) {
    double sum = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++)
            sum = sum * 0.999 + u[i][j] - v[i][j] / 3;
    return sum;
}

static void relax(double (*to)[M], double (*from)[M], const double *w, const double *gain) {
#pragma hpf independent
    for (int i = 1; i < N - 1; i++)
        for (int j = 0; j < M; j++)
            to[i][j] = w[j] * from[i - 1][j] + *gain * from[i + 1][j];
}

static void local_weights(int t) {
    double w[M], gain = 0.5;
    for (int j = 0; j < M; j++)
        w[j] = 1.0 / (j + t + 2);
    relax(v, u, w, &gain);
}

static double peek(void) { return u[N / 3][1]; }

static double leave_early(void) {
    static const double gain = 0.25;
    for (int t = 0; t < STEPS; t++) {
        relax(v, u, weights, &gain);
        relax(u, v, weights, &gain);
        if (t == 5)
            return u[7][7];
    }
    return 0;
}

int main(void) {
    shrink_cache();
    for (int j = 0; j < M; j++)
        weights[j] = 1.0 / (j + 2);
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++)
            u[i][j] = v[i][j] = (i * 37 + j * 11) % 101 / 7.0;

    double gain = 0.5, *alias = &weights[3];
    for (int t = 0; t < 4 * STEPS; t++) {
        relax(v, u, weights, &gain);
        relax(u, v, weights, &gain);
        switch (t % 16) {
        case 1:
            gain += 0.125;
            break;
        case 3:
            *alias /= 2;
            break;
        case 5:
            u[N / 2][2] += 1;
            break;
        case 7:
            printf("%a\n", peek());
            break;
        case 9:
            memcpy(v[1], u[2], sizeof v[1]);
            break;
        case 11:
            local_weights(t);
            break;
        default:
            break;
        }
    }
    report_tiles("between", checksum());

    printf("%a\n", leave_early());
    report_tiles("returned", checksum());

    for (int t = 0; t < STEPS; t++) {
        relax(v, u, weights, &gain);
        relax(u, v, weights, &gain);
        if (t == 4) {
#pragma hpf redistribute u[*][block], v[*][block]
        }
        if (t == 6) {
#pragma hpf redistribute u[block][block], v[block][block]
        }
        if (t == 11)
            goto done;
    }
done:
    printf("%a\n", checksum());
    return 0;
}
