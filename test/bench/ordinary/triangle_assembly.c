// Each triangle of a mesh gathers from its three corners and adds a share to each, in every step.
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 700, POINTS = WIDTH * WIDTH, TRIANGLES = 2 * (WIDTH - 1) * (WIDTH - 1), STEPS = 120 };

int main(void) {
    int(*corner)[3] = malloc(TRIANGLES * sizeof *corner);
    double *heat = malloc(POINTS * sizeof *heat), *gain = calloc(POINTS, sizeof *gain);
#pragma hpf distribute corner[block][*], heat[block], gain[block]

#pragma hpf independent
    for (int t = 0; t < TRIANGLES; t++) {
        int first = t / 2 / (WIDTH - 1) * WIDTH + t / 2 % (WIDTH - 1);
        corner[t][0] = first;
        corner[t][1] = t % 2 ? first + 1 : first + WIDTH;
        corner[t][2] = first + WIDTH + 1;
    }
#pragma hpf independent
    for (int p = 0; p < POINTS; p++)
        heat[p] = p % 31;

    for (int step = 0; step < STEPS; step++) {
#pragma hpf independent reduction(gain)
        for (int t = 0; t < TRIANGLES; t++) {
            double mean = (heat[corner[t][0]] + heat[corner[t][1]] + heat[corner[t][2]]) / 3;
            for (int c = 0; c < 3; c++)
                gain[corner[t][c]] += 0.01 * (mean - heat[corner[t][c]]);
        }
#pragma hpf independent
        for (int p = 0; p < POINTS; p++) {
            heat[p] += gain[p];
            gain[p] = 0;
        }
    }
    double check = 0;
#pragma hpf independent reduction(check)
    for (int p = 0; p < POINTS; p++)
        check += heat[p] * (1 + p % 13);
    printf("checksum %.3f\n", check);
    free(corner), free(heat), free(gain);
    return 0;
}
