/* What the other executors may ask about the nest that is running. */
#ifndef HPF_EXECUTE_LOOP_H
#define HPF_EXECUTE_LOOP_H

#include <hpf/loop.h>
#include <stdbool.h>

/* Whether the main thread has taken this tile for its whole process; see HPF_WHOLE_TILES. */
bool hpf_tile_is_for_all_threads(const hpf_tile *tile);

#endif
