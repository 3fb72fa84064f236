#include "memory.h"
#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t bytes_in_use, blocks_freed;

static void check(const void *block) {
    if (!block) {
        puts("no memory");
        exit(3);
    }
}

void *xmalloc(size_t bytes) {
    void *block = malloc(bytes ? bytes : 1);
    check(block);
    bytes_in_use += bytes;
    return block;
}

void *zeroed(size_t count, size_t size, const char *name) {
    char *line = xmalloc(80);
    snprintf(line, 80, "%zu for %s", count, name);
    puts(line);
    free(line);
    return memset(xmalloc(count * size), 0, count * size);
}

double *aligned_doubles(int count) {
    void *block;
    if (posix_memalign(&block, 256, count * sizeof(double)))
        return NULL;
    assert((uintptr_t)block % 256 == 0);
    return block;
}

double *ramp(int count) {
    double *values = xmalloc(count * sizeof *values);
    for (double *at = values; at < values + count; at++)
        *at = at - values;
    return values;
}

double *counted_ramp(int *count) {
    *count = 600;
    return ramp(*count);
}

void *xrealloc(void *old, size_t bytes) {
    old = realloc(old, bytes);
    check(old);
    return old;
}

void *with_header(size_t bytes) {
    size_t *header = xmalloc(bytes + 2 * sizeof *header);
    header[0] = bytes;
    return header + 2;
}

static double *list[4];
static int list_size;

void *listed(size_t bytes) { return list[list_size++] = xmalloc(bytes); }

void xfree(void *block) {
    blocks_freed += block != NULL;
    free(block);
}

void wipe(double *block, int count) {
    printf("the last was %g\n", block[count - 1]);
    memset(block, 0xff, count * sizeof *block);
    xfree(block);
}

void free_with_header(void *block) {
    size_t *header = (size_t *)block - 2;
    bytes_in_use -= header[0];
    xfree(header);
}

double free_listed(void) {
    double sum = 0;
    while (list_size > 0) {
        sum += list[--list_size][7];
        xfree(list[list_size]);
    }
    return sum;
}
