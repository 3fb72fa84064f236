/* The size, the data and the timer of library.c and baseline.c. Each line of their output is a name and the
 * best seconds of several rounds. A result that is wrong ends the program. */
#ifndef TIMING_H
#define TIMING_H

#include "../bench.h"
#include <math.h>
#include <stdlib.h>

enum { N = 16000000, ROUNDS = 20 };

#define TIME(name, rounds, ...)                                                                              \
    do {                                                                                                     \
        double best = INFINITY;                                                                              \
        for (int round = 0; round < (rounds); round++) {                                                     \
            const double start = bench_now();                                                                \
            __VA_ARGS__;                                                                                     \
            best = fmin(best, bench_now() - start);                                                          \
        }                                                                                                    \
        printf("%s %.6f\n", name, best);                                                                     \
    } while (0)

static inline void require(int condition, const char *what) {
    if (condition)
        return;
    fprintf(stderr, "%s is wrong\n", what);
    exit(1);
}

static inline double term(long i) { return bench_noise(i) - 0.25; }

#endif
