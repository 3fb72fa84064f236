// An image is rotated a little, again and again: bilinear samples at clamped coordinates that come from
// floating point.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
static int limit(int v, int top) { return v < 0 ? 0 : v > top ? top : v; }
int main(int argc, char **argv) {
    int n = argc > 1 ? atoi(argv[1]) : 1200, frames = argc > 2 ? atoi(argv[2]) : 30;
    float(*from)[n] = malloc(n * sizeof *from), (*to)[n] = malloc(n * sizeof *to);
#pragma hpf distribute from[block][*], to[block][*]
#pragma hpf independent
    for (int y = 0; y < n; y++)
        for (int x = 0; x < n; x++)
            from[y][x] = (y / 3 * 7 + x / 5 * 3) % 64;
    for (int f = 0; f < frames; f++) {
        float turn = (f % 7 + 1) / 128.0f, mid = n / 2;
#pragma hpf independent
        for (int y = 0; y < n; y++)
            for (int x = 0; x < n; x++) {
                float sy = y + turn * (x - mid), sx = x - turn * (y - mid);
                int y0 = floorf(sy), x0 = floorf(sx);
                float fy = sy - y0, fx = sx - x0;
                int y1 = limit(y0 + 1, n - 1), x1 = limit(x0 + 1, n - 1);
                y0 = limit(y0, n - 1);
                x0 = limit(x0, n - 1);
                to[y][x] = (1 - fy) * ((1 - fx) * from[y0][x0] + fx * from[y0][x1]) +
                           fy * ((1 - fx) * from[y1][x0] + fx * from[y1][x1]);
            }
        float(*t)[n] = from;
        from = to;
        to = t;
    }
    double check = 0;
#pragma hpf independent reduction(check)
    for (int y = 0; y < n; y++)
        for (int x = 0; x < n; x++)
            check += from[y][x] * ((y + 3 * x) % 5 + 1.0);
    printf("%.6e\n", check);
}
