/* The outside world while an extrinsic function runs, with processes on.
 *
 * Each process then acts for itself: what it opens is its own, and no call communicates. The streams that
 * were open before belong to process 0, but any process may write to stdout and stderr. */
#ifndef HPF_APART_H
#define HPF_APART_H

#include <hpf/base.h>
#include <stdbool.h>

/* Collective. Between the two, the main thread is alone. `all_run` is false if only process 0 does anything.
 * The second gives every process the state in which process 0 has left the streams. */
void hpf_apart_begin(bool all_run);
void hpf_apart_end(const hpf_site *site, const char *function);

bool hpf_is_apart(void);

/* For file.c: a stream from before is about to read, write or move. */
void hpf_apart_note_transfer(void);

#endif
