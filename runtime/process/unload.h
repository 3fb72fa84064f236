/* What each part of the runtime does when a library is unloaded.
 *
 * The same happens at exit, which any thread may call while loops still run. So memory that loops use is
 * freed only by a thread that is in step. */
#ifndef HPF_PROCESS_UNLOAD_H
#define HPF_PROCESS_UNLOAD_H

#include <stdbool.h>
#include <stdint.h>

/* The library's addresses, which the next one may get. */
typedef struct {
    uintptr_t begin, end;
} hpf_library;

static inline bool hpf_library_holds(hpf_library library, const void *address) {
    return library.begin <= (uintptr_t)address && (uintptr_t)address < library.end;
}

/* Replaces a text of the library's with a copy. */
void hpf_library_keep_text(hpf_library library, const char **text);

void hpf_arrays_unload(hpf_library library);
void hpf_cache_unload(hpf_library library);
void hpf_chain_unload(hpf_library library);
void hpf_shelf_unload(hpf_library library);
void hpf_slow_unload(hpf_library library);
void hpf_steps_unload(hpf_library library);
void hpf_summaries_unload(hpf_library library);

#endif
