/* Where a forall keeps what it has computed, until the time has come to use it. */
#ifndef HPF_FORALL_H
#define HPF_FORALL_H

#include "loop.h"

/* On one thread, for the new values of a statement. It has room for all trips of the outermost loop, or for
 * two strips of them: the one ahead is computed before the one behind is stored. */
typedef struct {
    hpf_span hpf_ahead, hpf_behind; /* values of the index */
    void *hpf_new, *hpf_done;       /* for each strip, where the loop's first trip would lie */
    /* The runtime's own. */
    char *hpf_block;
    hpf_bytes hpf_size, hpf_each;
    hpf_index hpf_first, hpf_end, hpf_length;
} hpf_temporary;

/* Each trip assigns `hpf_each` bytes, which no trip reads that comes more than `hpf_lag` later. */
hpf_temporary hpf_temporary_create(hpf_index hpf_first, hpf_index hpf_trips, hpf_bytes hpf_each,
                                   hpf_index hpf_lag);
/* Moves on by a strip, and returns whether there is anything left to compute or store. */
int hpf_temporary_next(hpf_temporary *hpf_saved);
void hpf_temporary_destroy(hpf_temporary *hpf_saved);

#define HPF_SAVED hpf_temporary hpf_saved __attribute__((__cleanup__(hpf_temporary_destroy)))
/* Declares `hpf_new`, with so many elements, to the end of the block. */
#define HPF_TEMPORARY(hpf_type, hpf_count)                                                                   \
    typedef hpf_type hpf_new_value;                                                                          \
    HPF_SAVED = hpf_temporary_create(0, hpf_count, sizeof(hpf_new_value), HPF_INDEX_MAX);                    \
    hpf_new_value *const hpf_new = (hpf_new_value *)hpf_saved.hpf_block
/* Declares the first four members as variables, which HPF_NEXT_STRIP sets. */
#define HPF_STRIPS(hpf_type, hpf_from, hpf_count, hpf_elements, hpf_lag)                                     \
    HPF_SAVED = hpf_temporary_create(hpf_from, hpf_count, (hpf_bytes)(hpf_elements) * sizeof(hpf_type),      \
                                     (hpf_count) ? (hpf_lag) : 0);                                           \
    hpf_span hpf_ahead, hpf_behind;                                                                          \
    hpf_type *hpf_new, *hpf_done
#define HPF_NEXT_STRIP                                                                                       \
    (hpf_temporary_next(&hpf_saved) && (hpf_ahead = hpf_saved.hpf_ahead, hpf_behind = hpf_saved.hpf_behind,  \
                                        hpf_new = hpf_saved.hpf_new, hpf_done = hpf_saved.hpf_done, 1))

/* The masks and declarations of a forall, which one nest computes and later nests over the same tiles read
 * back in the same order. Each thread has its own hpf_count streams. */
typedef struct hpf_streams hpf_streams;
hpf_streams *hpf_streams_create(int hpf_count);
void hpf_streams_rewind(hpf_streams *hpf_kept); /* between nests */
void hpf_streams_destroy(hpf_streams *hpf_kept);
void hpf_stream_put(hpf_streams *hpf_kept, int hpf_number, const void *hpf_value, hpf_bytes hpf_size);
void hpf_stream_get(hpf_streams *hpf_kept, int hpf_number, void *hpf_value, hpf_bytes hpf_size);

/* A value that is computed and kept, and one that is read back; `hpf_like` gives its type. */
#define HPF_KEEP(hpf_number, hpf_like, ...)                                                                  \
    (__extension__({                                                                                         \
        const __typeof__(hpf_like) hpf_keeps = __VA_ARGS__;                                                  \
        hpf_stream_put(hpf_kept, hpf_number, &hpf_keeps, sizeof hpf_keeps);                                  \
        hpf_keeps;                                                                                           \
    }))
#define HPF_RECALL(hpf_number, hpf_like)                                                                     \
    (__extension__({                                                                                         \
        __typeof__(((void)0, hpf_like)) hpf_recalled;                                                        \
        hpf_stream_get(hpf_kept, hpf_number, &hpf_recalled, sizeof hpf_recalled);                            \
        hpf_recalled;                                                                                        \
    }))

#endif
