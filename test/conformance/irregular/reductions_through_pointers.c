/* Array reductions through pointers, whose updates lie close together, far apart, before the pointer, or
 * nowhere. */
// ARGS: 1
// ARGS: 700
// ARGS: 9001
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 61, FAR = 12 << 20 };

static void show(const char *name, const double *values, long count) {
    double hash = 0;
    for (long k = 0; k < count; k++)
        hash += values[k] * (double)(k % 97 + 1);
    printf("%s %.1f\n", name, hash);
}

static void add_rows(int first, int end, double *total) {
#pragma hpf independent reduction(total)
    for (int row = 0; row < ROWS; row++) {
        for (int k = first; k < end; k++)
            total[k] += row + k % 7;
        total[first + row % 2] = total[first + row % 2] + 0.5;
    }
}

static void add_planes(int n, double total[3][n]) {
#pragma hpf independent reduction(total)
    for (int row = 0; row < ROWS; row++)
        for (int plane = 0; plane < 3; plane++)
            for (int k = row % 5; k < n; k++)
                total[plane][k] += plane * row + k;
}

static void keep_greatest(int n, double *most) {
#pragma hpf independent reduction(max : most)
    for (int row = 0; row < ROWS; row++)
        for (int k = 0; k < n; k++)
            if ((row * k) % 53 - 20 > most[k])
                most[k] = (row * k) % 53 - 20;
}

static void spread(int count, long span, double *total) {
#pragma hpf independent reduction(total)
    for (int i = 0; i < count; i++) {
        const long k = (long)(i * 2654435761u) % span;
        total[k] = total[k] + i % 9;
        total[i % 3] += 1;
    }
}

/* The bounds of this subscript are too far apart for a copy. */
static void add_far_rows(int n, double *total) {
#pragma hpf independent reduction(total)
    for (int row = 0; row < 4; row++)
        for (int k = 0; k < n; k++)
            total[row * (FAR / 4) + k] += row + 1;
}

static void add_nothing(int n, double *nowhere) {
#pragma hpf independent reduction(nowhere)
    for (int row = 0; row < ROWS; row++)
        for (int k = 0; k < n; k++)
            if (n < 0)
                nowhere[k] += 1;
}

int main(int argc, char **argv) {
    const int n = atoi(argv[argc - 1]);
    double *plain = calloc(FAR, sizeof *plain), *mapped = calloc(3 * n + 3, sizeof *mapped);
#pragma hpf distribute mapped[block]
    for (int kind = 0; kind < 2; kind++) {
        double *total = kind ? mapped : plain;
        add_rows(0, n, total);
        add_rows(-n, n, total + n);
        add_rows(1, 0, total);
        show("rows", total, 3 * n);
        keep_greatest(3 * n, total);
        spread(5000, 3 * n, total);
        show("spread", total, 3 * n);
    }
    add_planes(n, (double(*)[n])plain);
    spread(n, FAR, plain);
    spread(20 * n, 100000, plain);
    add_far_rows(n, plain);
    show("far", plain, FAR);
    free(plain), free(mapped);
    add_nothing(n, NULL);
    return 0;
}
