// Reductions into tables of rows, with each source of the extent, and sections of plain arrays.
// ARGS: 200 5 3
// ARGS: 3 1 1
#include <stdio.h>
#include <stdlib.h>

static int key[200];
#pragma hpf distribute key[block]

static double **rows(int n, int m) {
    double **table = malloc(n * sizeof *table);
    for (int i = 0; i < n; i++)
        table[i] = calloc(m, sizeof **table);
    return table;
}

static void show(const char *what, double **table, int n, int m) {
    printf("%s", what);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            printf(" %g", table[i][j]);
    printf("\n");
}

static int class_of(int value, int classes) {
    while (value >= classes)
        value -= classes;
    return value;
}

void by_section(int n, int classes, int width, double **total, long *count) {
#pragma hpf independent reduction(+ : total[0 : classes][0 : width], count[ : classes])
    for (int i = 0; i < n; i++) {
        total[class_of(key[i], classes)][class_of(i, width)] += i;
        count[class_of(key[i], classes)]++;
    }
}

void by_subscripts(int n, int classes, int width, double **most) {
#pragma hpf independent reduction(max : most)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < width; j++)
            if (key[i] * (j + 9) > most[key[i] % classes][j])
                most[key[i] % classes][j] = key[i] * (j + 9);
}

int main(int argc, char **argv) {
    const int n = atoi(argv[1]), classes = atoi(argv[2]), width = atoi(argv[argc - 1]);
    for (int i = 0; i < n; i++)
        key[i] = i * 37 % 101;
    double **total = rows(classes, width), *block = calloc(classes * width, sizeof *block);
    double **carved = malloc(classes * sizeof *carved), *fixed[2] = {total[0], block};
    long *count = calloc(classes, sizeof *count);
    for (int c = 0; c < classes; c++)
        carved[c] = block + c * width;

    total[0][0] = 0.5;
    by_section(n, classes, width, total, count);
    show("section", total, classes, width);
    printf("%ld %ld\n", count[0], count[classes - 1]);
    by_subscripts(n, classes, width, carved);
    show("subscripts", carved, classes, width);

#pragma hpf independent reduction(total, carved)
    for (int i = 0; i < n; i++) {
        const int c = class_of(key[i], classes), j = class_of(i, width);
        total[c][j] = total[c][j] - key[i];
        carved[c][j]++;
    }
    show("helper", total, classes, width);
    show("carved", carved, classes, width);

    double **planes[2] = {total, carved}, ***cube = planes;
#pragma hpf independent reduction(cube[0 : 2][0 : classes])
    for (int i = 0; i < n; i++)
        for (int j = 0; j < width; j++)
            cube[class_of(i, 2)][class_of(key[i], classes)][j] += j + 1;
#pragma hpf independent reduction(fixed)
    for (int i = 0; i < n; i++)
        fixed[class_of(key[i], 2)][0] += 2;
    show("deeper", total, classes, width);
    show("deeper", carved, classes, width);

    double **spread = malloc(classes * sizeof *spread);
#pragma hpf shape spread[classes][width]
#pragma hpf distribute spread[block][*]
    for (int c = 0; c < classes; c++)
        spread[c] = calloc(width, sizeof **spread);
#pragma hpf independent reduction(spread)
    for (int i = 0; i < n; i++)
        spread[class_of(key[i], classes)][class_of(i, width)] += 1;
    for (int c = 0; c < classes; c++)
        printf("%g\n", spread[c][width - 1]);
    return 0;
}
