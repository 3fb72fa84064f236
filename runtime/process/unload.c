#include "process/unload.h"
#include "process/process.h"
#include <errno.h>
#include <hpf/unload.h>
#include <link.h>
#include <string.h>

void hpf_library_keep_text(hpf_library library, const char **text) {
    if (hpf_library_holds(library, *text))
        *text = memcpy(hpf_new(strlen(*text) + 1, 1), *text, strlen(*text));
}

/* Widens the empty range at an address to the library around it. The main program has no name. */
static int widen(struct dl_phdr_info *object, size_t size, void *range) {
    (void)size;
    hpf_library *found = range, all = {UINTPTR_MAX, 0};
    for (int k = 0; k < object->dlpi_phnum; k++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[k];
        const uintptr_t begin = object->dlpi_addr + segment->p_vaddr, end = begin + segment->p_memsz;
        if (segment->p_type == PT_LOAD)
            all = (hpf_library){begin < all.begin ? begin : all.begin, end > all.end ? end : all.end};
    }
    if (!*object->dlpi_name || !hpf_library_holds(all, (const void *)found->begin))
        return false;
    *found = all;
    return true;
}

void hpf_unload(void (*inside)(void)) {
    hpf_library library = {(uintptr_t)inside, (uintptr_t)inside};
    if (!dl_iterate_phdr(widen, &library))
        return;
    const int kept_errno = errno;
    hpf_chain_unload(library);
    hpf_shelf_unload(library);
    hpf_cache_unload(library);
    hpf_arrays_unload(library);
    hpf_summaries_unload(library);
    hpf_slow_unload(library);
    hpf_steps_unload(library);
    errno = kept_errno;
}
