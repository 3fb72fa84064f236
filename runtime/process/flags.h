/* Floating-point exception flags: keeping the runtime's own from the program. */
#ifndef HPF_PROCESS_FLAGS_H
#define HPF_PROCESS_FLAGS_H

#include <hpf/watch.h>
#include <stddef.h>

static inline void hpf_flags_end_hiding(const hpf_bytes *held) {
    if (*held)
        hpf_flags_release(*held, NULL);
}

/* Until the end of the block, which must run none of the program's arithmetic. */
#define HPF_HIDE_FLAGS                                                                                       \
    const hpf_bytes held_flags __attribute__((cleanup(hpf_flags_end_hiding))) = hpf_flags_hold()

#endif
