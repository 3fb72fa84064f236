#include <stdlib.h>
#include <string.h>

void *cleared(size_t bytes) {
    void *block = malloc(bytes);
    if (block == NULL)
        abort();
    memset(block, 0, bytes);
    return block;
}

void release(void *block) {
    if (block)
        free(block);
}
