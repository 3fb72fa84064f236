/* What the cases of this group share. Their arguments are two extents and a value for HPF_GRAIN, with which
 * even small nests are divided, and cut into stages. */
#ifndef SWEEPS_H
#define SWEEPS_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int n = 13, m = 11;

static void read_arguments(int argc, char **argv) {
    if (argc < 4)
        return;
    n = atoi(argv[1]);
    m = atoi(argv[2]);
    setenv("HPF_GRAIN", argv[3], 1);
}

static double noise(int i, int j) { return (i * 37 + j * j) % 101 / 101.0 + 0.25; }

/* Prints a hash of every bit. */
static void show(const char *name, const void *data, size_t size) {
    unsigned char *bytes = malloc(size);
    unsigned long long hash = 0;
    memcpy(bytes, data, size);
    for (size_t k = 0; k < size; k++)
        hash = (hash ^ bytes[k]) * 0x100000001b3 + 1;
    printf("%s %llx\n", name, hash);
    free(bytes);
}

#endif
