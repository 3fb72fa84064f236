/* Which variables a serial extrinsic function may change, from the tables of <hpf/globals.h>. */
#ifndef HPF_LIBRARY_DEEDS_H
#define HPF_LIBRARY_DEEDS_H

#include <hpf/globals.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const hpf_global_piece *piece;
    bool is_block; /* its pointers are null, or blocks from malloc */
    bool is_stored_through;
    bool is_seen; /* code that runs in step may name its variable */
} hpf_changeable;

typedef struct {
    hpf_changeable *pieces; /* in the same order on all processes */
    size_t count;
    char *lost; /* null, or a variable that is seen, and whose change could not be followed */
} hpf_footprint;

/* The answer holds until a file is loaded or unloaded. */
const hpf_footprint *hpf_footprint_of_function(const char *symbol);

/* All pieces that are blocks, if the program calls any serial function. Any thread may ask. */
const hpf_footprint *hpf_all_blocks(void);

/* The piece in this element of its variable. */
static inline char *hpf_piece_at(const hpf_global_piece *piece, size_t element) {
    return (char *)piece->hpf_address + element * piece->hpf_stride + piece->hpf_offset;
}

#endif
