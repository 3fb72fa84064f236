// What a nest needs before it can wait comes from memory that earlier nests store to, or that does not last.
#include <stdio.h>
#include <stdlib.h>

enum { N = 3000 };
struct pair {
    double x, y;
};
union bits {
    double real;
    unsigned long whole;
};

static struct {
    const char *source;
    double gain;
} setup = {"on", 0.5};

static double driven(double x) { return setup.source ? x + setup.gain : x; }

static void show(const double *u) {
    double sum = 0;
    for (int i = 0; i < N; i++)
        sum += u[i] * (i % 17);
    printf("%.6f\n", sum);
}

#define SMOOTH(extra)                                                                                        \
    _Pragma("hpf independent") for (int i = 8; i < N - 8; i++) next[i] = (now[i - 1] + now[i + 1]) / 2 + extra
#define COPY _Pragma("hpf independent") for (int i = 8; i < N - 8; i++) now[i] = next[i]

int main(void) {
    setenv("HPF_CACHE_SIZE", "256", 1);
    double *now = calloc(N, sizeof *now), *next = calloc(N, sizeof *next), *side = calloc(N, sizeof *side);
#pragma hpf distribute now[block], next[block], side[block]
    struct pair *probe = (struct pair *)(void *)now + 700;
    const union bits *raw = (const union bits *)(now + 900);
    unsigned long mix = 0;

    for (int t = 0; t < 6; t++) {
        SMOOTH(1 + i % 3);
        COPY;
#pragma hpf independent
        for (int i = 8; i < N - 8; i++)
            side[i] += probe->y * now[i];
    }
    show(side);
    for (int t = 0; t < 6; t++) {
        SMOOTH(1);
        COPY;
#pragma hpf independent
        for (int i = 8; i < N - 8; i++)
            side[i] += next[i + (int)now[1000] % 4] * t;
    }
    show(side);
    for (int t = 0; t < 6; t++) {
        SMOOTH(1);
        COPY;
        probe->x = t;
    }
    for (int t = 0; t < 6; t++) {
        SMOOTH(1);
        COPY;
        mix = mix * 3 + raw->whole;
    }
    for (int t = 0; t < 6; t++) {
        SMOOTH(driven(i % 2));
        COPY;
        setup.source = t % 2 ? "on" : NULL;
    }
    for (int t = 0; t < 6; t++) {
        const double *gain = &(double){t};
        SMOOTH(gain[0]);
        COPY;
    }
    show(now);
    printf("%lu\n", mix);
    return 0;
}
