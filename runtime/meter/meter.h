/* What the rest of the runtime tells the profile, besides the spans of <hpf/profile.h>.
 *
 * With the profile off, each of these is one test of a flag. Nothing here changes errno. */
#ifndef HPF_METER_H
#define HPF_METER_H

#include <hpf/profile.h>
#include <stddef.h>

#define HPF_IF_PROFILING(...) (__builtin_expect(hpf_profiling, 0) ? (void)(__VA_ARGS__) : (void)0)

/* For what this process sends. */
void hpf_profile_message(size_t bytes);
void hpf_profile_collective(size_t bytes);

/* Around one thread's iterations of a loop. */
void hpf_profile_enter(int thread);
void hpf_profile_leave(int thread);

void hpf_wait_open(void);
void hpf_wait_close(void);

static inline int hpf_wait_begin(void) { return __builtin_expect(hpf_profiling, 0) && (hpf_wait_open(), 1); }

static inline void hpf_wait_end(const int *is_open) {
    if (__builtin_expect(*is_open, 0))
        hpf_wait_close();
}

/* For the rest of the block, this thread waits for another processor. The transport's blocking calls say so
 * themselves; this is for barriers among threads and for loops that poll. */
#define HPF_PROFILE_WAIT()                                                                                   \
    const int is_waiting __attribute__((cleanup(hpf_wait_end), unused)) = hpf_wait_begin()

#endif
