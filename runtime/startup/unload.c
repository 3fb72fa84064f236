/* Telling each part of the runtime that a library is unloaded. */
#include "callees/summaries.h"
#include "chain/deferred.h"
#include "inspect/inspect.h"
#include "mapping/mapping.h"
#include "meter/slow.h"
#include <hpf/unload.h>
#include <link.h>

/* Widens the empty range at an address to the library around it. The main program has no name. */
static int widen(struct dl_phdr_info *object, size_t size, void *range) {
    (void)size;
    hpf_module *found = range, all = {UINTPTR_MAX, 0};
    for (int k = 0; k < object->dlpi_phnum; k++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[k];
        const uintptr_t begin = object->dlpi_addr + segment->p_vaddr, end = begin + segment->p_memsz;
        if (segment->p_type == PT_LOAD)
            all = (hpf_module){begin < all.begin ? begin : all.begin, end > all.end ? end : all.end};
    }
    if (!*object->dlpi_name || !hpf_module_holds(all, (const void *)found->begin))
        return false;
    *found = all;
    return true;
}

void hpf_unload(void (*inside)(void)) {
    hpf_module library = {(uintptr_t)inside, (uintptr_t)inside};
    if (!dl_iterate_phdr(widen, &library))
        return;
    HPF_KEEP_ERRNO;
    hpf_chain_unload(library);
    hpf_inspections_unload(library);
    hpf_plans_unload(library);
    hpf_arrays_unload(library);
    hpf_summaries_unload(library);
    hpf_slow_unload(library);
    hpf_steps_unload(library);
}
