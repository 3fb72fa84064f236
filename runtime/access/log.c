/* Appending to logs, reading them, and gathering them from all processes. */
#include "access/log.h"
#include "process/process.h"
#include "transport/transport.h"
#include <stdlib.h>
#include <string.h>

enum { RECORD_LIMIT = 1 << 30, ROUND_SIZE = 2 << 20, LEAST_QUOTA = 4096 };

void hpf_buffer_reserve(hpf_buffer *buffer, size_t capacity) {
    if (capacity <= buffer->capacity)
        return;
    buffer->bytes = hpf_resize(buffer->bytes, capacity, 1);
    buffer->capacity = capacity;
}

void hpf_buffer_destroy(hpf_buffer *buffer) {
    free(buffer->bytes);
    *buffer = (hpf_buffer){0};
}

static size_t padded(size_t size) { return (size + sizeof(hpf_record) - 1) & -sizeof(hpf_record); }

static hpf_record *last_record(const hpf_log *log) { return (hpf_record *)(log->buffer.bytes + log->last); }

static bool continues(const hpf_log *log, int tag, uint64_t place) {
    if (log->buffer.size == 0)
        return false;
    const hpf_record *last = last_record(log);
    return last->tag == tag && last->place + last->size == place && last->size < RECORD_LIMIT;
}

void hpf_log_append(hpf_log *log, int tag, uint64_t place, const void *bytes, size_t size) {
    for (size_t done = 0, part; done < size; done += part) {
        part = size - done < RECORD_LIMIT ? size - done : RECORD_LIMIT;
        if (!continues(log, tag, place + done)) {
            log->last = log->buffer.size;
            *(hpf_record *)hpf_buffer_extend(&log->buffer, sizeof(hpf_record)) =
                (hpf_record){.place = place + done, .tag = tag};
        }
        const size_t before = last_record(log)->size;
        hpf_buffer_extend(&log->buffer, padded(before + part) - padded(before));
        hpf_record *record = last_record(log);
        memcpy(record->bytes + before, (const char *)bytes + done, part);
        record->size = (uint32_t)(before + part);
    }
}

hpf_record *hpf_log_next(const hpf_buffer *records, const hpf_record *previous) {
    const size_t next = previous ? (size_t)(previous->bytes - records->bytes) + padded(previous->size) : 0;
    return next < records->size ? (hpf_record *)(records->bytes + next) : NULL;
}

size_t hpf_log_quota(void) {
    const size_t share = padded(ROUND_SIZE / (size_t)hpf_process_count());
    return share > LEAST_QUOTA ? share : LEAST_QUOTA;
}

/* Collective. Returns one word from each process, which the caller frees. */
static size_t *gather_words(size_t mine, size_t sizes[], size_t offsets[]) {
    const size_t count = (size_t)hpf_process_count();
    size_t *words = hpf_new(count, sizeof *words);
    for (size_t p = 0; p < count; p++) {
        sizes[p] = sizeof *words;
        offsets[p] = p * sizeof *words;
    }
    words[hpf_process_rank()] = mine;
    hpf_all_gather(words, sizes, offsets);
    return words;
}

bool hpf_log_gather(hpf_log *log, bool more) {
    const size_t count = (size_t)hpf_process_count();
    size_t *sizes = hpf_new(2 * count, sizeof *sizes), *offsets = sizes + count;
    size_t *words = gather_words(2 * log->buffer.size + more, sizes, offsets);
    size_t total = 0;
    for (size_t p = 0; p < count; p++) {
        more |= words[p] % 2;
        sizes[p] = words[p] / 2;
        offsets[p] = total;
        total += sizes[p];
    }
    if (total > 0) {
        hpf_buffer_reserve(&log->buffer, total);
        memmove(log->buffer.bytes + offsets[hpf_process_rank()], log->buffer.bytes, log->buffer.size);
        log->buffer.size = total;
        hpf_all_gather(log->buffer.bytes, sizes, offsets);
    }
    free(words);
    free(sizes);
    return more;
}
