/* Choosing the processor grid, by dynamic programming over the divisors of the processor count. */
#include "layout/create.h"
#include <fenv.h>

/* The best extents for the axes from some axis on, with some product. */
typedef struct {
    double misfit; /* against the requested extents: the sum of r + 1 / r - 2 over their ratios r */
    hpf_index sum; /* breaks ties: the least sum is the most balanced */
    int extent;    /* of the first of these axes */
    int rest;      /* the number of the divisor that is left for the others */
} choice;

enum { MOST_DIVISORS = 1600 }; /* of any int */

/* In increasing order; returns how many. */
static int list_divisors(int number, int divisors[]) {
    int count = 0;
    for (int d = 1; d <= number / d; d++)
        if (number % d == 0)
            divisors[count++] = d;
    for (int i = count - 1; i >= 0; i--)
        if (number / divisors[i] != divisors[i])
            divisors[count++] = number / divisors[i];
    return count;
}

static double misfit_of(int extent, hpf_index requested) {
    if (requested == HPF_DERIVED)
        return 0;
    double difference = (double)(requested - extent);
    return difference * difference / ((double)requested * extent);
}

/* For the product divisors[number]. `later` holds the choices of the next axis, or is NULL for the last. */
static choice choose(const int divisors[], int number, hpf_index requested, const choice later[]) {
    int product = divisors[number];
    if (!later)
        return (choice){misfit_of(product, requested), product, product, 0};
    choice best = {0};
    for (int rest = 0; rest <= number; rest++) {
        if (product % divisors[rest] != 0)
            continue;
        int extent = product / divisors[rest];
        choice next = {misfit_of(extent, requested) + later[rest].misfit, extent + later[rest].sum, extent,
                       rest};
        if (rest == 0 || next.misfit < best.misfit || (next.misfit == best.misfit && next.sum < best.sum))
            best = next;
    }
    return best;
}

void hpf_grid_choose(int processors, int rank, const hpf_index requested[], int grid[]) {
    if (rank == 1)
        grid[0] = processors;
    if (rank <= 1)
        return;
    /* The program's rounding mode must not change the grid, nor the grid its flags. */
    fenv_t programs;
    fegetenv(&programs);
    fesetenv(FE_DFL_ENV);
    int divisors[MOST_DIVISORS], count = list_divisors(processors, divisors);
    HPF_AUTO choice(*choices)[count] = hpf_new((size_t)rank, sizeof *choices);
    for (int axis = rank - 1; axis >= 0; axis--)
        for (int number = 0; number < count; number++)
            choices[axis][number] =
                choose(divisors, number, requested[axis], axis + 1 < rank ? choices[axis + 1] : NULL);
    for (int axis = 0, number = count - 1; axis < rank; number = choices[axis++][number].rest)
        grid[axis] = choices[axis][number].extent;
    fesetenv(&programs);
}
