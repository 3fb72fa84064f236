/* What one thread's iterations of a marked loop have touched. */
#ifndef HPF_TRACE_H
#define HPF_TRACE_H

#include <hpf/check.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In the order in which they are laid over each other. */
typedef enum { HPF_WALK_PRIVATE, HPF_WALK_WRITE, HPF_WALK_READ } hpf_walk_kind;

/* Accesses by one reference. The k-th touches `size` bytes at address + k * stride, in the iteration
 * `indices` with k * step added to the last. A loop over a row is one walk. */
typedef struct {
    uintptr_t address, origin;
    hpf_index stride, step;
    size_t size;
    const hpf_reference *reference; /* means something only in the process that made the walk */
    uint32_t count;
    uint16_t statement;
    uint8_t kind, depth;
    hpf_index indices[]; /* with room for the claim's depth */
} hpf_walk;

/* Walks of one claim, one after another. */
typedef struct {
    char *bytes;
    size_t size, capacity;
} hpf_walks;

static inline size_t hpf_walk_size(const hpf_claim *claim) {
    return sizeof(hpf_walk) + (size_t)claim->hpf_depth * sizeof(hpf_index);
}

static inline hpf_index hpf_walk_index(const hpf_walk *walk, uint32_t k, int level) {
    return walk->indices[level] + (level == walk->depth - 1 ? (hpf_index)k * walk->step : 0);
}

/* Adds a walk with undefined contents. Earlier ones may move. */
hpf_walk *hpf_walks_add(hpf_walks *walks, const hpf_claim *claim);

enum { HPF_OPEN_WALKS = 128, HPF_PRIVATE_RANGES = 16 };

typedef struct hpf_trace {
    const hpf_claim *claim;
    struct hpf_trace *outer;
    hpf_walks walks;
    /* The one access that shows a `resident` claim to be false, if any. */
    hpf_walks stray;
    bool is_resident; /* that claim applies, and has held so far */
    /* Stack below this address belongs to calls that the iterations make. */
    uintptr_t stack;
    /* Where each reference's latest walk ends in `walks`, or 0; by a hash of the reference. */
    size_t open[HPF_OPEN_WALKS];
    /* Recently found to be private; accesses there need no walk. */
    struct {
        uintptr_t address;
        size_t size;
    } privates[HPF_PRIVATE_RANGES];
    size_t private_count;
    /* The running iteration. */
    int depth;
    hpf_index indices[];
} hpf_trace;

/* Makes a new trace this thread's innermost, until hpf_check_leave. */
hpf_trace *hpf_trace_open(const hpf_claim *claim, bool is_divided, const void *stack);
/* Accepts NULL. */
void hpf_trace_destroy(hpf_trace *trace);
/* This thread's innermost trace, or NULL. */
const hpf_trace *hpf_trace_current(void);

/* For free and realloc, before they give a block up: the next iteration may get the same one. */
void hpf_trace_release(void *block);

#endif
