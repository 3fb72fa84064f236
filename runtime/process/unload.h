/* A shared library that its host unloads. Each part of the runtime that points into one has a function for
 * that.
 *
 * The same happens at exit, which any thread may call while loops still run. So memory that loops use is
 * freed only by a thread that is in step. */
#ifndef HPF_PROCESS_UNLOAD_H
#define HPF_PROCESS_UNLOAD_H

#include "base/base.h"

/* The library's addresses, which the next one may get. */
typedef struct {
    uintptr_t begin, end;
} hpf_module;

static inline bool hpf_module_holds(hpf_module library, const void *address) {
    return library.begin <= (uintptr_t)address && (uintptr_t)address < library.end;
}

/* Replaces a text of the library's with a copy. */
static inline void hpf_module_keep_text(hpf_module library, const char **text) {
    if (hpf_module_holds(library, *text))
        *text = hpf_duplicate(*text, strlen(*text));
}

#endif
