/* The one gate to the elements of mapped arrays.
 *
 * The present value of an element may lie in its owner's section, in a plain copy at the array's own address,
 * or in a deferred loop that has yet to run; and shadows, buffers, halos and cached lines hold older ones, by
 * the array's version. Whoever is about to use elements says here which, where, and whether to write. That
 * flushes loops, writes back or invalidates copies, and advances versions; nothing else does.
 *
 * The main thread calls these in step, so the state is the same on all processes. Ranges are in bytes. */
#ifndef HPF_ARRAY_ACQUIRE_H
#define HPF_ARRAY_ACQUIRE_H

#include "array/share.h"

typedef enum {
    HPF_IN_SECTIONS, /* local; for a loop, which comes after those that are deferred or joins them */
    HPF_IN_COPY      /* collective; for the program's own code, on whole pages, through a hold */
} hpf_residence;

void hpf_acquire(hpf_array *array, hpf_range bytes, hpf_residence where, bool writes);

/* Local. Follows stores to the sections, once what was derived from the old version has served. The second
 * follows a change of layout instead, which keeps the values. */
void hpf_commit(hpf_array *array);
void hpf_commit_move(hpf_array *array);

/* Around whatever may use the sections of any array; they nest. The second, which is collective, invalidates
 * the copies of the arrays that were committed in between, and makes the open holds good again. */
void hpf_acquire_all(void);
void hpf_commit_all(void);
bool hpf_all_are_acquired(void);

/* Collective, also among the threads of a team. Before code that cannot say which memory it touches, beyond
 * HPF_SCALARS or HPF_ELEMENTS. */
void hpf_acquire_memory(int touched);

/* Local, for an accessor, which takes a byte wherever it lies. Returns whether that is the plain copy, whose
 * bytes around it are in the same state as far as `reach` says. A store needs no commit. */
bool hpf_acquire_byte(hpf_array *array, size_t offset, bool writes, hpf_reach *reach);

/* Local and cheap. Accessors must acquire their bytes again: memory has moved, or versions may be looked at.
 */
void hpf_revoke_bytes(void);

/* Whether accessors must look at the array's plain copy. */
bool hpf_copy_is_in_use(const hpf_array *array);

#endif
