/* Charging time and messages to source lines, for HPF_PROFILE and HPF_TRACE. */
#ifndef HPF_PROFILE_H
#define HPF_PROFILE_H

#include "base.h"

/* The same on all processes, and fixed at start-up. */
extern int hpf_profiling;

int hpf_span_open(const char *hpf_file, int hpf_line, const char *hpf_what);
void hpf_span_close(int hpf_mark);

/* Local, and ignored unless the thread is in step. From here to the end, time, waiting and messages go to the
 * row for this line and `hpf_what`, unless an inner span takes them. The file may be null; then an outer span
 * keeps them. Returns the mark for hpf_profile_end, which also ends inner spans that a jump has left open. */
HPF_INLINE int hpf_profile_begin(const char *hpf_file, int hpf_line, const char *hpf_what) {
    return __builtin_expect(hpf_profiling, 0) ? hpf_span_open(hpf_file, hpf_line, hpf_what) : 0;
}

HPF_INLINE void hpf_profile_end(const int *hpf_mark) {
    if (__builtin_expect(*hpf_mark, 0))
        hpf_span_close(*hpf_mark);
}

/* A span that lasts to the end of the block. */
#define HPF_PROFILE_BLOCK(hpf_file, hpf_line, hpf_what)                                                      \
    const int hpf_span_mark __attribute__((__cleanup__(hpf_profile_end), __unused__)) =                      \
        hpf_profile_begin(hpf_file, hpf_line, hpf_what)

/* The value of a call, which is a span. */
#define HPF_PROFILED(hpf_what, ...)                                                                          \
    (__extension__({                                                                                         \
        HPF_PROFILE_BLOCK(__FILE__, __LINE__, hpf_what);                                                     \
        __VA_ARGS__;                                                                                         \
    }))

#endif
