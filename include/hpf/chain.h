/* Putting nests off, so that several run together in tiles that stay in the cache:
 *
 *     HPF_CHAIN(0);
 *     for (...) {
 *         if (!hpf_chained || !hpf_defer(&nest, body, &captured, sizeof captured, 0)) <the nest, as usual>
 *         HPF_FLUSH(HPF_ELEMENTS), <code that may touch what the nests do>;
 *     }
 *
 * All calls are collective, and all threads of a team make them. */
#ifndef HPF_CHAIN_H
#define HPF_CHAIN_H

#include "access.h"
#include "threads.h"

/* Declares `hpf_chained`, which is nonzero if nests may wait until the end of the block. They may wait
 * beyond it if `hpf_outer` says that they could before. */
#define HPF_CHAIN(hpf_outer)                                                                                 \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wshadow\"") const int hpf_chained      \
        __attribute__((__cleanup__(hpf_chain_end), __unused__)) = hpf_chain_begin(hpf_outer);                \
    _Pragma("GCC diagnostic pop")(void) 0
int hpf_chain_begin(int hpf_outer);
void hpf_chain_end(const int *hpf_began);

/* A nest's counted body, which reaches nothing but the tile's views and the captured values. */
typedef void hpf_body(const hpf_tile *hpf_now, const void *hpf_captured);

/* Copies its arguments. Returns 0, with no nest waiting, if the caller has to run this one. */
int hpf_defer(const hpf_nest *hpf_description, hpf_body *hpf_code, const void *hpf_captured,
              hpf_bytes hpf_size, int hpf_effects);

/* Runs the waiting nests, if they could touch what the program is about to. */
enum {
    HPF_SCALARS = 1, /* variables and members, which calls and views of records or plain memory reach */
    HPF_ELEMENTS = 2
};
void hpf_chain_flush(int hpf_touched);
#define HPF_FLUSH(hpf_touched) (hpf_chained ? hpf_chain_flush(hpf_touched) : (void)0)

/* A registered function starts with HPF_JOIN, and may leave nests waiting if
 * hpf_chain_pass came just before the call; for any other function, that flushes. */
void hpf_chain_register(hpf_function hpf_callee);
void hpf_chain_pass(hpf_function hpf_callee);
int hpf_chain_join(void);
#define HPF_JOIN const int hpf_joined = hpf_chain_join(), hpf_chained __attribute__((__unused__)) = hpf_joined
#define HPF_PASS(hpf_callee) (hpf_chained ? hpf_chain_pass((hpf_function)(hpf_callee)) : (void)0)

/* The iterations that this process has run before an earlier nest was finished. */
hpf_index hpf_chain_early_iterations(void);

#endif
