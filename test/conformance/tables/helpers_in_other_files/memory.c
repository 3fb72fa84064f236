#include "grids.h"
#include <stdlib.h>

size_t bytes_in_use;

void *checked_malloc(size_t bytes) {
    void *block = malloc(bytes);
    if (!block)
        exit(2);
    bytes_in_use += bytes;
    return block;
}
