/* A serial function calls getopt_long, which sets a flag and optind. */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#define N 100

static double a[N];
#pragma hpf distribute a[block]

static int verbose;
static struct option options[] = {{"verbose", no_argument, &verbose, 1}, {0, 0, 0, 0}};

#pragma hpf extrinsic(serial)
static void parse(void) {
    char *words[] = {"x", "--verbose", "rest", NULL};
    while (getopt_long(3, words, "", options, NULL) != -1)
        ;
}

int main(void) {
    parse();
    double sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < N; i++) {
        a[i] = 1000 * verbose + optind;
        sum += a[i];
    }
    printf("%g\n", sum);
    return 0;
}
