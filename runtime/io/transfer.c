/* Reading and writing blocks of bytes, in plain memory or in mapped arrays. */
#include "access/access.h"
#include "comm/comm.h"
#include "io/io.h"
#include "io/once.h"
#include "signals/handlers.h"
#include <hpf/access.h>
#include <stdarg.h>
#include <sys/uio.h>
#include <unistd.h>

#undef fread_unlocked
#undef fwrite_unlocked

/* A mapped array passes through a buffer of at most CHUNK bytes. Below FEW bytes, the cache of replicated
 * elements is cheaper than a message to process 0 for each call. */
enum { CHUNK = 1 << 22, FEW = 256 };

typedef struct {
    FILE *stream;
    int descriptor;
    off_t *offset; /* advances; null for the descriptor's own */
} channel;

/* Moves plain bytes, and returns how many or -1. */
typedef ssize_t (*mover)(const channel *through, void *data, size_t size);

typedef enum { TO_ARRAY, TO_ALL_PROCESSES, TO_PROCESS_ZERO } direction;

static ssize_t advance(const channel *through, ssize_t moved) {
    if (moved > 0 && through->offset)
        *through->offset += moved;
    return moved;
}

static ssize_t move_chunk(mover move, const channel *through, direction way, char *address, char *buffer,
                          size_t size) {
    if (way == TO_PROCESS_ZERO && size >= FEW && hpf_in_step())
        hpf_range_collect(buffer, address, size);
    else if (way != TO_ARRAY)
        hpf_range_read(buffer, address, size);
    const ssize_t moved = move(through, buffer, size);
    if (moved > 0 && way == TO_ARRAY)
        hpf_range_write(address, buffer, (size_t)moved);
    return advance(through, moved);
}

static ssize_t transfer(mover move, channel through, direction way, void *address, size_t size) {
    if (!HPF_IN_ARENA(address) || size == 0)
        return advance(&through, move(&through, address, size));
    HPF_AUTO char *buffer = hpf_new(size < CHUNK ? size : CHUNK, 1);
    ssize_t done = 0, moved = CHUNK;
    while (moved == CHUNK && (size_t)done < size) {
        const size_t left = size - (size_t)done;
        moved = move_chunk(move, &through, way, (char *)address + done, buffer, left < CHUNK ? left : CHUNK);
        if (moved > 0 || done == 0)
            done += moved;
    }
    return done;
}

static ssize_t from_stream(const channel *through, void *data, size_t size) {
    return (ssize_t)fread(data, 1, size, through->stream);
}

static ssize_t to_stream(const channel *through, void *data, size_t size) {
    return (ssize_t)fwrite(data, 1, size, through->stream);
}

static ssize_t to_stream_tested(const channel *through, void *data, size_t size) {
    hpf_file_begin_output();
    const size_t taken = fwrite(data, 1, size, through->stream), lost = hpf_file_end_output(through->stream);
    return (ssize_t)(lost < taken ? taken - lost : 0);
}

HPF_WRAPPER(size_t, fread, (void *data, size_t size, size_t count, FILE *stream)) {
    if (!HPF_IN_ARENA(data) || size == 0)
        return fread(data, size, count, stream);
    return (size_t)transfer(from_stream, (channel){.stream = stream}, TO_ARRAY, data, size * count) / size;
}

static size_t write_items(mover move, const void *data, size_t size, size_t count, FILE *stream) {
    const direction way = HPF_IN_ARENA(data) && hpf_file_find(stream) ? TO_PROCESS_ZERO : TO_ALL_PROCESSES;
    return size ? (size_t)transfer(move, (channel){.stream = stream}, way, (void *)data, size * count) / size
                : 0;
}

HPF_WRAPPER(size_t, fwrite, (const void *data, size_t size, size_t count, FILE *stream)) {
    return write_items(to_stream_tested, data, size, count, stream);
}

/* For the calls whose results are not used. */
size_t hpf_io_fwrite_untested(const void *data, size_t size, size_t count, FILE *stream) {
    return write_items(to_stream, data, size, count, stream);
}

HPF_WRAP_ALIAS(fread_unlocked, fread)
HPF_WRAP_ALIAS(fwrite_unlocked, fwrite)

ssize_t hpf_descriptor_read(int descriptor, void *data, size_t size, const off_t *offset) {
    if (!offset && size > 0 && hpf_handlers_may_run() && !hpf_signals_await_input(descriptor))
        return -1;
    const ssize_t got = HPF_ONCE_VALUE("reading input", offset ? pread(descriptor, data, size, *offset)
                                                               : read(descriptor, data, size));
    if (got > 0)
        hpf_once_share(data, (size_t)got);
    return got;
}

size_t hpf_descriptor_write_all(int descriptor, const char *data, size_t size) {
    const bool is_watched = hpf_lag_begin_write();
    size_t done = 0;
    while (done < size) {
        const ssize_t written = write(descriptor, data + done, size - done);
        if (written < 0 && errno != EINTR)
            break;
        if (written > 0)
            done += (size_t)written;
    }
    hpf_lag_end_write(is_watched);
    return done;
}

static ssize_t from_descriptor(const channel *through, void *data, size_t size) {
    return hpf_descriptor_read(through->descriptor, data, size, through->offset);
}

/* Messages come from loops, threads and signal handlers too, so like printf they do not communicate. */
static bool is_message(const channel *through) {
    return !through->offset &&
           (through->descriptor == STDERR_FILENO ||
            (through->descriptor == STDOUT_FILENO && hpf_thread_state() == HPF_OWN_THREAD));
}

static ssize_t to_descriptor(const channel *through, void *data, size_t size) {
    const int descriptor = through->descriptor;
    if (!is_message(through))
        return HPF_ONCE_VALUE("writing to a descriptor",
                              through->offset ? pwrite(descriptor, data, size, *through->offset)
                                              : write(descriptor, data, size));
    HPF_KEEP_ERRNO;
    if (hpf_process_rank() == 0)
        hpf_descriptor_write_all(descriptor, data, size);
    else if (descriptor == STDERR_FILENO)
        hpf_errors_write(data, size);
    else
        hpf_output_write(data, size);
    return (ssize_t)size;
}

HPF_WRAPPER(ssize_t, read, (int descriptor, void *data, size_t size)) {
    return transfer(from_descriptor, (channel){.descriptor = descriptor}, TO_ARRAY, data, size);
}

HPF_WRAPPER(ssize_t, pread, (int descriptor, void *data, size_t size, off_t offset)) {
    return transfer(from_descriptor, (channel){NULL, descriptor, &offset}, TO_ARRAY, data, size);
}

HPF_WRAPPER(ssize_t, write, (int descriptor, const void *data, size_t size)) {
    return transfer(to_descriptor, (channel){.descriptor = descriptor}, TO_PROCESS_ZERO, (void *)data, size);
}

HPF_WRAPPER(ssize_t, pwrite, (int descriptor, const void *data, size_t size, off_t offset)) {
    return transfer(to_descriptor, (channel){NULL, descriptor, &offset}, TO_PROCESS_ZERO, (void *)data, size);
}

/* One part after the other, until one falls short. */
static ssize_t transfer_parts(mover move, channel through, direction way, const struct iovec *parts,
                              int count) {
    ssize_t done = 0;
    for (const struct iovec *part = parts; part < parts + count; part++) {
        const ssize_t moved = transfer(move, through, way, part->iov_base, part->iov_len);
        if (moved < 0)
            return done > 0 ? done : -1;
        done += moved;
        if ((size_t)moved < part->iov_len)
            break;
    }
    return done;
}

HPF_WRAPPER(ssize_t, readv, (int descriptor, const struct iovec *parts, int count)) {
    return transfer_parts(from_descriptor, (channel){.descriptor = descriptor}, TO_ARRAY, parts, count);
}

HPF_WRAPPER(ssize_t, preadv, (int descriptor, const struct iovec *parts, int count, off_t offset)) {
    return transfer_parts(from_descriptor, (channel){NULL, descriptor, &offset}, TO_ARRAY, parts, count);
}

HPF_WRAPPER(ssize_t, writev, (int descriptor, const struct iovec *parts, int count)) {
    return transfer_parts(to_descriptor, (channel){.descriptor = descriptor}, TO_PROCESS_ZERO, parts, count);
}

HPF_WRAPPER(ssize_t, pwritev, (int descriptor, const struct iovec *parts, int count, off_t offset)) {
    return transfer_parts(to_descriptor, (channel){NULL, descriptor, &offset}, TO_PROCESS_ZERO, parts, count);
}

HPF_WRAP_ALIAS(preadv64, preadv)
HPF_WRAP_ALIAS(pwritev64, pwritev)
HPF_WRAP_ALIAS(pread64, pread)
HPF_WRAP_ALIAS(pwrite64, pwrite)

HPF_WRAPPER(int, vdprintf, (int descriptor, const char *format, va_list values)) {
    char *text;
    const int size = vasprintf(&text, format, values);
    if (size < 0)
        return size;
    const ssize_t written = hpf_io_write(descriptor, text, (size_t)size);
    free(text);
    return (int)written;
}

HPF_WRAPPER(int, dprintf, (int descriptor, const char *format, ...)) {
    HPF_TAKE_REST(format, const int written = hpf_io_vdprintf(descriptor, format, rest));
    return written;
}

/* With _FORTIFY_SOURCE, Clang sees dprintf as a macro for this. */
int hpf_io___dprintf_chk(int descriptor, int level, const char *format, ...) {
    (void)level;
    HPF_TAKE_REST(format, const int written = hpf_io_vdprintf(descriptor, format, rest));
    return written;
}
