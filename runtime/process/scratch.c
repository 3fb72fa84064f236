/* A thread's copy of a large `new` variable. */
#include "process/process.h"
#include <hpf/loop.h>
#include <string.h>

/* Pages of zeros are left out, so that a copy takes no more memory than the loop and the original use. */
void *hpf_scratch_create(hpf_bytes size, const volatile void *original) {
    enum { PAGE = 4096 };
    static const char zeros[PAGE];
    char *copy = hpf_new(1, size);
    for (size_t at = 0; original && at < size; at += PAGE) {
        const char *page = (const char *)original + at;
        const size_t length = size - at < PAGE ? size - at : PAGE;
        if (memcmp(page, zeros, length) != 0)
            memcpy(copy + at, page, length);
    }
    return copy;
}
