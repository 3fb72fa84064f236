/* Reading and writing blocks of bytes, in plain memory or in mapped arrays. */
#include "access/access.h"
#include "io/file.h"
#include "io/once.h"
#include "process/process.h"
#include "transport/transport.h"
#include <errno.h>
#include <hpf/access.h>
#include <stdarg.h>
#include <stdlib.h>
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

static ssize_t move_chunk(mover move, const channel *through, direction way, char *address, char *buffer,
                          size_t size) {
    if (way == TO_PROCESS_ZERO && size >= FEW && hpf_thread_state() == HPF_IN_STEP)
        hpf_range_collect(buffer, address, size);
    else if (way != TO_ARRAY)
        hpf_range_read(buffer, address, size);
    const ssize_t moved = move(through, buffer, size);
    if (moved > 0 && way == TO_ARRAY)
        hpf_range_write(address, buffer, (size_t)moved);
    if (moved > 0 && through->offset)
        *through->offset += moved;
    return moved;
}

static ssize_t transfer(mover move, channel through, direction way, void *address, size_t size) {
    if (!HPF_IN_ARENA(address) || size == 0)
        return move(&through, address, size);
    char *buffer = hpf_new(size < CHUNK ? size : CHUNK, 1);
    ssize_t done = 0, moved = CHUNK;
    while (moved == CHUNK && (size_t)done < size) {
        const size_t left = size - (size_t)done;
        moved = move_chunk(move, &through, way, (char *)address + done, buffer, left < CHUNK ? left : CHUNK);
        if (moved > 0 || done == 0)
            done += moved;
    }
    free(buffer);
    return done;
}

static ssize_t from_stream(const channel *through, void *data, size_t size) {
    return (ssize_t)fread(data, 1, size, through->stream);
}

static ssize_t to_stream(const channel *through, void *data, size_t size) {
    return (ssize_t)fwrite(data, 1, size, through->stream);
}

HPF_WRAPPER(size_t, fread, (void *data, size_t size, size_t count, FILE *stream)) {
    if (!HPF_IN_ARENA(data) || size == 0)
        return fread(data, size, count, stream);
    return (size_t)transfer(from_stream, (channel){.stream = stream}, TO_ARRAY, data, size * count) / size;
}

HPF_WRAPPER(size_t, fwrite, (const void *data, size_t size, size_t count, FILE *stream)) {
    if (!HPF_IN_ARENA(data) || size == 0)
        return fwrite(data, size, count, stream);
    const direction way = hpf_file_find(stream) ? TO_PROCESS_ZERO : TO_ALL_PROCESSES;
    return (size_t)transfer(to_stream, (channel){.stream = stream}, way, (void *)data, size * count) / size;
}

HPF_WRAP_ALIAS(fread_unlocked, fread)
HPF_WRAP_ALIAS(fwrite_unlocked, fwrite)

ssize_t hpf_descriptor_read(int descriptor, void *data, size_t size, const off_t *offset) {
    const ssize_t got = HPF_ONCE_VALUE("reading input", offset ? pread(descriptor, data, size, *offset)
                                                               : read(descriptor, data, size));
    if (got > 0)
        hpf_once_share(data, (size_t)got);
    return got;
}

bool hpf_descriptor_write_all(int descriptor, const char *data, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(descriptor, data + done, size - done);
        if (written < 0 && errno != EINTR)
            return false;
        if (written > 0)
            done += (size_t)written;
    }
    return true;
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
    const int kept_errno = errno;
    if (hpf_process_rank() == 0)
        hpf_descriptor_write_all(descriptor, data, size);
    else if (descriptor == STDERR_FILENO)
        hpf_errors_write(data, size);
    else
        hpf_output_write(data, size);
    errno = kept_errno;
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
    va_list values;
    va_start(values, format);
    const int written = hpf_io_vdprintf(descriptor, format, values);
    va_end(values);
    return written;
}
