/* What one thread's iterations of a marked loop have touched, and what the files of check/ make of that. */
#ifndef HPF_TRACE_H
#define HPF_TRACE_H

#include "base/vector.h"
#include <hpf/check.h>

/* In the order in which they are laid over each other. */
enum { HPF_WALK_PRIVATE, HPF_WALK_WRITE, HPF_WALK_READ };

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
typedef hpf_buffer hpf_walks;

static inline size_t hpf_walk_size(const hpf_claim *claim) {
    return sizeof(hpf_walk) + (size_t)claim->hpf_depth * sizeof(hpf_index);
}

static inline hpf_index hpf_walk_index(const hpf_walk *walk, uint32_t k, int level) {
    return walk->indices[level] + (level == walk->depth - 1 ? (hpf_index)k * walk->step : 0);
}

/* Adds a walk with undefined contents. Earlier ones may move. */
static inline hpf_walk *hpf_walks_add(hpf_walks *walks, const hpf_claim *claim) {
    return (hpf_walk *)HPF_EXTEND(walks, hpf_walk_size(claim));
}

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

/* overlap.c. Finding two iterations that touch the same byte, although their claim forbids it. */

/* Walks, and the process that made them. Their addresses are this process's. */
typedef struct {
    const char *bytes;
    size_t size;
    int process;
} hpf_walk_list;

/* Access number `k` of a walk. */
typedef struct {
    const hpf_walk *walk;
    uint32_t k;
    int process;
} hpf_touch;

typedef struct {
    hpf_touch sides[2]; /* the one with the lower index first */
    uintptr_t address;
    int level; /* the outermost at which the iterations differ */
} hpf_overlap;

/* Local. Looks for the lowest address at which an access of this process is in conflict. Takes time in the
 * number of accesses, and memory in the number of walks. */
bool hpf_overlap_find(const hpf_claim *claim, const hpf_walk_list lists[], int count, hpf_overlap *result);

/* verdict.c. Putting what a check has found into words. */

/* A false claim. It can be sent to another process. */
typedef struct {
    int line; /* of the loop; 0 if nothing was found */
    hpf_phrase message;
    int side_count;
    struct {
        int process; /* in which `reference` is valid */
        const hpf_reference *reference;
        hpf_phrase action;
    } sides[2];
} hpf_verdict;

void hpf_verdict_of_overlap(hpf_verdict *verdict, const hpf_claim *claim, const hpf_overlap *overlap);
void hpf_verdict_of_stray(hpf_verdict *verdict, const hpf_claim *claim, const hpf_walk *stray, int processor);

/* Stops the run. With `is_shared` it is collective, and all processes have the same verdict. */
_Noreturn void hpf_verdict_announce(const hpf_verdict *verdict, const hpf_claim *claim, bool is_shared);

/* ", in iteration i = 3" if this thread runs one, or else nothing. */
hpf_phrase hpf_phrase_of_running_iteration(void);

#endif
