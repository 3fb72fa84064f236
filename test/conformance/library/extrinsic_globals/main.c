/* What a serial function and its callees store in static variables, and in blocks behind them, reaches all
 * processes. */
#include "model.h"
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 96 };
static double field[N];
#pragma hpf distribute field[block]

static struct {
    int count : 9;
    const char *name;
    double *weights;
    int (*rule)(int);
} setup;
static struct {
    const char *label;
    int value;
} options[3];
static char title[16], *copy;
static int *history, length;
static FILE *journal; /* only serial functions use it */

static int twice(int x) { return 2 * x; }
static void set(int *target, int value) { *target = value; }

static unsigned draw(void) {
    static unsigned state = 1;
    return state = state * 1103515245 + 12345;
}

static void *allocate(size_t size) {
    void *block = malloc(size);
    if (!block)
        exit(1);
    return block;
}

#pragma hpf extrinsic(serial)
static void configure(int count) {
    journal = tmpfile();
    setup.count = count;
    setup.name = "fine";
    setup.rule = twice;
    setup.weights = allocate(count * sizeof *setup.weights);
    double *weight = setup.weights;
    for (int k = 0; k < count; k++)
        *weight++ = draw() % 7;
    options[2].label = setup.name + 1;
    set(&options[1].value, 5);
    sprintf(title, "run %d", count);
    copy = strdup(title);
    fesetround(FE_UPWARD);
}

#pragma hpf extrinsic(serial)
static void record(int value) {
    int *longer = realloc(history, 1000 * ++length * sizeof *history);
    if (longer)
        history = longer;
    history[length - 1] = value;
    setup.weights[value] += 100;
    fprintf(journal, "%s %d\n", copy, value);
}

static void check(void) {
    const int extra = setup.rule(options[1].value) + (int)strlen(setup.name) + options[2].label[0] +
                      title[4] + copy[5] + (int)(draw() % 100) + (fegetround() == FE_UPWARD) + level_sum();
    long sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < N; i++) {
        field[i] = setup.weights[i % setup.count] + (length ? history[i % length] : 0) + extra + cells;
        sum += (long)field[i] * (i + 1);
    }
    printf("%ld\n", sum);
}

int main(void) {
    prepare();
    configure(40);
    check();
    for (int k = 1; k < 6; k++)
        record(3 * k);
    load(9);
    check();
    free(setup.weights);
    free(copy);
    configure(70);
    load(2);
    check();
    return 0;
}
