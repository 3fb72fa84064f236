/* The only ways from a layer to those above it. Start-up installs them; until then they do nothing. */
#ifndef HPF_BASE_HOOKS_H
#define HPF_BASE_HOOKS_H

#include <stdbool.h>

typedef struct {
    /* Ends a job that has failed. With `is_common`, the other processes have found the same error. */
    void (*end_job)(bool is_common);
    /* Writes what the program's streams have buffered, because the job is about to be killed. */
    void (*rescue_output)(void);
    /* Runs those that might conflict with code that touches HPF_SCALARS, or HPF_ELEMENTS. */
    void (*flush_deferred_loops)(int touched);
    /* Drops the main thread's shortcuts from mapped addresses to memory. */
    void (*drop_shortcuts)(void);
    /* The program is about to free, or to reallocate, a block of plain memory. */
    void (*release_block)(void *block, bool frees);
} hpf_hook_table;

extern hpf_hook_table hpf_hooks;

#define HPF_HOOK(name, ...) (hpf_hooks.name ? hpf_hooks.name(__VA_ARGS__) : (void)0)

#endif
