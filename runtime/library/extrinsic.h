/* What the rest of the runtime asks about the extrinsic function that is running. */
#ifndef HPF_LIBRARY_EXTRINSIC_H
#define HPF_LIBRARY_EXTRINSIC_H

#include "library/field.h"
#include <hpf/globals.h>

/* If the function got this pointer for an array, gives what lies behind it as plain memory. */
bool hpf_extrinsic_field(const volatile void *address, hpf_field *field);
/* The same for the whole array, of which only the shape is of use. */
const hpf_field *hpf_extrinsic_whole(const volatile void *address);

/* Stops the run unless an extrinsic function is running. Returns whether it is a serial one. */
bool hpf_extrinsic_is_serial(const char *asker);

/* The program calls exit. In a serial function, this brings the other processes to do the same, and returns
 * in step. Elsewhere it does nothing. */
void hpf_extrinsic_exit(int status);

/* globals.c. Bringing what a serial extrinsic function has stored in global variables to the other processes.
 */

/* Collective, before and after the function. They stop the run if a change cannot reach all processes. */
void hpf_globals_remember(const hpf_work *work, const char *function_symbol);
void hpf_globals_share(const hpf_work *work);

/* The program is about to free or reallocate plain memory. A global pointer to a block that it frees becomes
 * null, so that it is not taken for a block later. */
void hpf_globals_release(const void *block, bool frees);

/* effects.c. Which variables a serial extrinsic function may change, from the tables of <hpf/globals.h>. */

typedef struct {
    const hpf_global_piece *piece;
    bool is_block; /* its pointers are null, or blocks from malloc */
    bool is_stored_through;
    bool is_seen; /* code that runs in step may name its variable */
} hpf_changeable;

typedef struct {
    HPF_VECTOR(hpf_changeable); /* in the same order on all processes */
    char *lost;                 /* null, or a variable that is seen, and whose change could not be followed */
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
