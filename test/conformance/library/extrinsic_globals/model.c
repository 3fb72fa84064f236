#include "model.h"
#include <stdlib.h>

int cells = 1;
static int *levels, loads;

void prepare(void) { levels = calloc(10, sizeof *levels); }

int level_sum(void) { return levels[2] + 3 * levels[9] + loads; }

static void fill(int *to, int seed) { to[seed] = seed; }

void load(int seed) {
    cells += seed;
    loads++;
    fill(levels, seed);
}
