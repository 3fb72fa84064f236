/* Loops that OpenMP divides, with a static schedule:
 *
 *     HPF_FORK(file, line, effects, <the loop's header>);      (or HPF_FORK_IN_TILE, with processes on)
 *     #pragma omp parallel for schedule(static) num_threads(hpf_threads)
 *     <the loop itself>; or
 *     for (hpf_block = 0; hpf_block < hpf_blocks; hpf_block++) {
 *         HPF_TAKE_BLOCK;
 *         <the loops over hpf_now>
 *         HPF_PART(0, sum) = sum;
 *     }
 *     HPF_EACH_BLOCK sum = sum + HPF_PART(0, sum);
 *
 * The runtime sees to the state that each thread has for itself, and to the profile. */
#ifndef HPF_THREADS_H
#define HPF_THREADS_H

#include "loop.h"

/* What a body does besides computing. One that resets errno may assign it 0. */
enum { HPF_SETS_ERRNO = 1, HPF_RESETS_ERRNO = 2 | HPF_SETS_ERRNO, HPF_REACHES_SCALARS = 4 };

/* A block's floating-point results, on a cache line of their own. */
enum { HPF_MOST_PARTS = 8 };
typedef struct {
    long double hpf_each[HPF_MOST_PARTS];
} hpf_parts;

typedef struct {
    int hpf_threads, hpf_blocks; /* there is no block if the loop has no trips */
    hpf_parts *hpf_results;      /* of each block */
    /* The runtime's own. */
    const hpf_tile *hpf_whole;
    hpf_index hpf_first, hpf_step, hpf_trips;
    int hpf_effects, hpf_span;
    hpf_parts hpf_few[4];
} hpf_fork;

/* Each returns hpf_threads. A thread that is alone keeps all iterations. */
int hpf_fork_begin(hpf_fork *hpf_forked, const hpf_level *hpf_only, int hpf_effects, const hpf_site *hpf_at);
int hpf_fork_in_tile(hpf_fork *hpf_forked, const hpf_tile *hpf_whole, int hpf_effects);
void hpf_fork_end(hpf_fork *hpf_forked);

/* Sets level 0 of the tile, and returns that. */
const hpf_tile *hpf_block_enter(const hpf_fork *hpf_forked, int hpf_number, hpf_tile *hpf_own);
void hpf_block_leave(const hpf_tile *hpf_own);

#define HPF_FORKED(...)                                                                                      \
    hpf_fork hpf_forked __attribute__((__cleanup__(hpf_fork_end)));                                          \
    const int hpf_threads = (__VA_ARGS__), hpf_blocks = hpf_forked.hpf_blocks;                               \
    int hpf_block
#define HPF_FORK(hpf_file, hpf_line, hpf_effects, ...)                                                       \
    HPF_NEST(hpf_file, hpf_line, 1);                                                                         \
    HPF_FORKED(HPF_LEVEL(0, __VA_ARGS__),                                                                    \
               hpf_fork_begin(&hpf_forked, hpf_levels, hpf_effects, &hpf_here.hpf_at))
#define HPF_FORK_IN_TILE(hpf_effects) HPF_FORKED(hpf_fork_in_tile(&hpf_forked, hpf_now, hpf_effects))

#define HPF_TAKE_BLOCK                                                                                       \
    hpf_tile hpf_own __attribute__((__cleanup__(hpf_block_leave)));                                          \
    const hpf_tile *const hpf_now = hpf_block_enter(&hpf_forked, hpf_block, &hpf_own)
#define HPF_PART(hpf_k, hpf_like)                                                                            \
    (*(HPF_VALUE_TYPE(hpf_like) *)(void *)&hpf_forked.hpf_results[hpf_block].hpf_each[hpf_k])
#define HPF_EACH_BLOCK for (hpf_block = 0; hpf_block < hpf_blocks; hpf_block++)

#endif
