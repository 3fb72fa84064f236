// Each iteration advances its own generator, whose state is mapped like the data, in another way, or a
// member.
#define _DEFAULT_SOURCE
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 61, DRAWS = 5 };
struct walker {
    double whole;
    unsigned long words[2];
    unsigned seed;
    unsigned short state[3];
};
static double x[N][DRAWS];
static unsigned seed[N], far[N];
static unsigned short state[N][3];
static struct walker w[N];
#pragma hpf distribute x[block][*], seed[block], far[cyclic], state[cyclic(2)][*], w[cyclic(3)]

static unsigned long next(unsigned long *words) {
    words[1] = words[1] * 6364136223846793005UL + 1;
    return (words[0] ^= words[1]) >> 40;
}

static int die(unsigned *own) { return rand_r(own) % 6; }

static unsigned long stir(struct walker *own) {
    if (!own)
        return 0;
    unsigned long *word = own->words;
    *word++ += die(&own->seed);
    return *word ^= next(own->words);
}

/* These two need the element's place in its array. */
static long number_of(const struct walker *own) { return own - w; }
static unsigned seed_after(const struct walker *own) {
    const struct walker *other = own;
    other++;
    return other->seed;
}

int main(void) {
    unsigned short *flat = calloc(3 * (size_t)N, sizeof *flat);
#pragma hpf distribute flat[block]
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        seed[i] = far[i] = w[i].seed = i;
        w[i].words[1] = state[i][1] = w[i].state[2] = flat[3 * i + 2] = 7 * i;
    }
    for (int round = 0; round < 3; round++) {
#pragma hpf independent
        for (int i = 0; i < N; i++)
            for (int j = 0; j < DRAWS; j++) {
                x[i][j] += rand_r(&seed[i]) % 100 + die(far + i);
                if ((i + j) % 3)
                    x[i][j] += erand48(state[i]) + (double)(jrand48(&flat[3 * i]) % 9);
            }
#pragma hpf independent on home(x[i][*])
        for (int i = 0; i < N; i++) {
            x[i][0] += die(&w[i].seed) + (double)(next(w[i].words) + nrand48(w[i].state) % 5);
            x[i][1] += modf(x[i][2], &w[i].whole);
            x[i][3] += w[i].seed % 10 + w[i].whole;
            x[i][1] += (double)(stir(&w[i]) % 100);
        }
#pragma hpf independent
        for (int i = 0; i < N - 1; i++)
            x[i][0] += (double)(number_of(&w[i]) + seed_after(&w[i]) % 10);
    }
    for (int i = 0; i < N; i++)
        printf("%a %a %a %u %u %u %u %lx\n", x[i][0], x[i][1], x[i][3], seed[i], far[i], state[i][2],
               flat[3 * i + 2], w[i].words[0]);
    free(flat);
}
