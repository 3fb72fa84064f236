/* What every part of the runtime rests on: failure, memory and the clock.
 *
 * The build defines HPF_PROCESSES and HPF_THREADS as 0 or 1: the mode's two switches. */
#ifndef HPF_RUNTIME_BASE_H
#define HPF_RUNTIME_BASE_H

#include <errno.h>
#include <hpf/base.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline size_t hpf_least(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t hpf_round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

/* Binary search: the first `k` below `count` for which a condition fails that holds for all before it and for
 * none after. Gives `count` if there is none. */
#define HPF_FIRST_WITHOUT(k, count, ...)                                                                     \
    (__extension__({                                                                                         \
        __typeof__((count) + 0) search_low = 0, search_high = (count);                                       \
        while (search_low < search_high) {                                                                   \
            const __auto_type k = search_low + (search_high - search_low) / 2;                               \
            (void)((__VA_ARGS__) ? (search_low = k + 1) : (search_high = k));                                \
        }                                                                                                    \
        search_low;                                                                                          \
    }))

/* At the end of the block, errno gets back the value that it has here. */
#define HPF_KEEP_ERRNO const int errno_before __attribute__((cleanup(hpf_errno_restore), unused)) = errno
static inline void hpf_errno_restore(const int *before) { errno = *before; }

/* For a local pointer, vector or log: the memory that its first word leads to is freed at the block's end. */
#define HPF_AUTO __attribute__((cleanup(hpf_auto_free)))
static inline void hpf_auto_free(const void *variable) {
    void *memory;
    memcpy(&memory, variable, sizeof memory);
    free(memory);
}

/* report.c */

/* Prints "file:line: error: ..." (`site` may be NULL) and ends the job with status 1, keeping the output so
 * far. hpf_fail is for an error that all processes find together, and prints once; it also serves a thread
 * that is alone. hpf_fail_alone is for one that this process may be the only one to find. */
#define hpf_fail(site, ...) hpf_job_report_failure(true, site, __VA_ARGS__)
#define hpf_fail_alone(site, ...) hpf_job_report_failure(false, site, __VA_ARGS__)
_Noreturn void hpf_job_report_failure(bool is_common, const hpf_site *site, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* In step. Prints "file:line: warning: ..." once for each site. */
void hpf_warn(const hpf_site *site, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Of the threads of a process that fail at the same time, this lets one pass; it may call again. */
void hpf_job_claim_ending(void);

/* This process's own standard error: what `stderr` was, once a stream that acts for all has replaced it. */
extern FILE *hpf_replaced_errors;
static inline FILE *hpf_local_errors(void) { return hpf_replaced_errors ? hpf_replaced_errors : stderr; }

/* A part of a message, which can be sent to another process. What does not fit is cut off. */
typedef struct {
    char chars[400];
} hpf_phrase;
void hpf_say(hpf_phrase *phrase, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* memory.c. The runtime's own memory, for free(). These stop the run when there is none. */

void *hpf_new(size_t count, size_t size); /* zeroed */
void *hpf_resize(void *old, size_t count, size_t size);
/* A zero follows the copy, so that of a text is a string. */
void *hpf_duplicate(const void *bytes, size_t size);
/* On cache lines of its own: uninitialized, or zeroed. */
void *hpf_aligned_memory(size_t size);
void *hpf_new_aligned(size_t count, size_t size);

/* Repeats an item through `size` bytes. */
void hpf_fill(void *to, size_t size, const void *item, size_t item_size);

/* storage.c */

/* Zeroed memory for sections and large buffers: aligned, untouched, and on huge pages where that pays.
 * Without memory, the first returns NULL and the second stops the run. `what` reads as "a message". */
void *hpf_storage_create(size_t size);
void *hpf_storage_require(size_t size, const char *what);
/* The same for storage of which only a few pages will be used. */
void *hpf_storage_create_sparse(size_t size);
/* Gives back memory from the front of storage: its bytes before `to` will not be used again. `from` is the
 * `to` of the previous call, or 0. */
void hpf_storage_discard(void *storage, size_t from, size_t to);
void hpf_storage_destroy(void *storage, size_t size);

size_t hpf_page_size(void);
/* Aligned memory that free() accepts, or NULL. */
void *hpf_memory_create(size_t alignment, size_t size);
/* Asks for huge pages if the memory is large. */
void hpf_memory_advise(const void *memory, size_t size);
/* Zeroes private memory, and gives back its whole pages if it is large. */
void hpf_memory_clear(void *memory, size_t size);

/* clock.c. This process's own clocks, and a sleep that no signal cuts short. Safe in a signal handler. */

int64_t hpf_nanoseconds_on(clockid_t clock);
double hpf_seconds_on(clockid_t clock);
long hpf_milliseconds(void); /* monotonic */
void hpf_pause(long milliseconds);

#endif
