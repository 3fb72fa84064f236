/* The thread's own state around the tiles of a divided nest: errno, and the floating-point environment. */
#ifndef HPF_EXECUTE_TILE_STATE_H
#define HPF_EXECUTE_TILE_STATE_H

#include <hpf/loop.h>
#include <stdbool.h>

/* See hpf_loop_track_errno. Several threads may call it, with the same arguments. */
void hpf_tiles_track_errno(const hpf_nest *nest, bool resets);

/* A thread has finished its previous tile, if it had one, and is about to run `next`, which may be null. */
void hpf_tile_end(void);
void hpf_tile_begin(const hpf_tile *next);

/* Collective, once all threads are done; it ends the tracking. Returns whether there is a value for errno. */
bool hpf_tiles_merge_errno(int *error);

#endif
