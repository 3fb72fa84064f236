/* Message buffers. A gather in rounds drops one and asks for its like many times a loop, and fresh pages
 * would cost more than the messages, so the latest few are kept. */
#include "comm/schedule.h"

enum { SPARE_COUNT = 16, SPARE_BYTES = 4 << 20 };

typedef struct {
    void *buffer;
    size_t size;
} spare;

static HPF_VECTOR(spare) spares; /* the oldest first */
static size_t held;

static spare remove_spare(size_t number) {
    const spare removed = spares.items[number];
    HPF_SPLICE(&spares, number, 1, 0);
    held -= removed.size;
    return removed;
}

void *hpf_spare_take(size_t size) {
    for (size_t k = spares.count; k-- > 0;)
        if (spares.items[k].size == size)
            return remove_spare(k).buffer;
    return hpf_storage_require(size, "a message");
}

void hpf_spare_give(void *buffer, size_t size) {
    if (!buffer || size > SPARE_BYTES) {
        hpf_storage_destroy(buffer, size);
        return;
    }
    held += HPF_PUSH(&spares, (spare){buffer, size})->size;
    while (spares.count > SPARE_COUNT || held > SPARE_BYTES) {
        const spare oldest = remove_spare(0);
        hpf_storage_destroy(oldest.buffer, oldest.size);
    }
}
