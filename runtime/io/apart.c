/* Lets the processes part, and brings their streams together again. Like file.c, this reaches into glibc's
 * FILE. */
#include "base/hash.h"
#include "comm/comm.h"
#include "io/io.h"
#include <stdatomic.h>
#include <stdio_ext.h>

enum { HAS_PUSHED_BACK = 0x100 };

static bool is_apart, all_print;
static atomic_bool has_transferred;
static uint64_t fingerprint_before;

bool hpf_is_apart(void) { return is_apart; }

void hpf_apart_note_transfer(void) { has_transferred = true; }

static void add_to_fingerprint(FILE *stream, void *context) {
    uint64_t *sum = context;
    if (stream != stderr && !(all_print && stream == stdout))
        *sum =
            hpf_mix(hpf_mix(hpf_mix(*sum, (uintptr_t)stream->_IO_read_ptr), (uintptr_t)stream->_IO_write_ptr),
                    (unsigned)stream->_flags);
}

/* Changes when a stream is used within its buffer. */
static uint64_t fingerprint(void) {
    uint64_t sum = 0;
    hpf_files_visit(add_to_fingerprint, &sum);
    return sum;
}

static void flush_output(void) {
    if (all_print && hpf_file_find(stdout) && __fpending(stdout) > 0)
        fflush(stdout);
}

void hpf_apart_begin(bool all_run) {
    all_print = all_run;
    flush_output();
    fingerprint_before = fingerprint();
    has_transferred = false;
    is_apart = true;
    hpf_thread_stand_apart(true);
}

static void share_stream(FILE *stream, void *site) {
    char **const pointers[] = {&stream->_IO_read_base,  &stream->_IO_read_ptr,  &stream->_IO_read_end,
                               &stream->_IO_write_base, &stream->_IO_write_ptr, &stream->_IO_write_end};
    enum { POINTERS = sizeof pointers / sizeof *pointers };
    struct {
        ptrdiff_t offsets[POINTERS], size;
        off64_t position;
        int flags;
    } state = {.size = stream->_IO_buf_end - stream->_IO_buf_base,
               .position = stream->_offset,
               .flags = stream->_flags};
    for (int k = 0; k < POINTERS; k++)
        state.offsets[k] = *pointers[k] ? *pointers[k] - stream->_IO_buf_base : 0;
    hpf_broadcast(&state, sizeof state, 0);
    if (state.flags & HAS_PUSHED_BACK)
        hpf_fail(site,
                 "an extrinsic function has left a stream with a character from 'ungetc'; read that first");
    if (state.size != stream->_IO_buf_end - stream->_IO_buf_base)
        hpf_fail_alone(site, "an extrinsic function has changed the buffer of a stream that it did not open");
    if (hpf_process_rank() != 0) {
        __fpurge(stream);
        for (int k = 0; k < POINTERS; k++)
            *pointers[k] = stream->_IO_buf_base + state.offsets[k];
        stream->_offset = state.position;
        stream->_flags = state.flags;
    }
    const char *end =
        stream->_IO_read_end > stream->_IO_write_ptr ? stream->_IO_read_end : stream->_IO_write_ptr;
    if (end > stream->_IO_buf_base)
        hpf_broadcast(stream->_IO_buf_base, (size_t)(end - stream->_IO_buf_base), 0);
}

void hpf_apart_end(const hpf_site *site, const char *function) {
    flush_output();
    bool is_used = has_transferred || fingerprint() != fingerprint_before;
    if (is_used && hpf_process_rank() != 0)
        hpf_fail_alone(site, "'%s' used a stream that it did not open on process %d; only process 0 may",
                       function, hpf_process_rank());
    is_apart = false;
    hpf_thread_stand_apart(false);
    hpf_broadcast(&is_used, sizeof is_used, 0);
    if (is_used && hpf_process_count() > 1)
        hpf_files_visit(share_stream, (void *)site);
}
