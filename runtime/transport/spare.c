/* Keeps the latest message buffers for reuse. */
#include "transport/spare.h"
#include "array/array.h"

enum { SPARE_COUNT = 16, SPARE_BYTES = 4 << 20 };

static struct {
    void *buffer;
    size_t size;
} spares[SPARE_COUNT];
static size_t held, next;

static void *remove_spare(size_t slot) {
    void *buffer = spares[slot].buffer;
    held -= spares[slot].size;
    spares[slot].buffer = NULL;
    spares[slot].size = 0;
    return buffer;
}

static void drop_spare(size_t slot) {
    size_t size = spares[slot].size;
    hpf_storage_destroy(remove_spare(slot), size);
}

void *hpf_spare_take(size_t size) {
    for (size_t slot = 0; slot < SPARE_COUNT; slot++)
        if (spares[slot].buffer && spares[slot].size == size)
            return remove_spare(slot);
    return hpf_storage_create(size);
}

void hpf_spare_give(void *buffer, size_t size) {
    if (!buffer || size > SPARE_BYTES) {
        hpf_storage_destroy(buffer, size);
        return;
    }
    drop_spare(next);
    for (size_t slot = next; held + size > SPARE_BYTES; slot = (slot + 1) % SPARE_COUNT)
        drop_spare(slot);
    spares[next].buffer = buffer;
    spares[next].size = size;
    held += size;
    next = (next + 1) % SPARE_COUNT;
}
