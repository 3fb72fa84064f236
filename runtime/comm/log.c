/* Appending to logs, reading them, and gathering them from all processes. */
#include "comm/log.h"
#include "comm/comm.h"

enum { RECORD_LIMIT = 1 << 30, ROUND_SIZE = 2 << 20, LEAST_QUOTA = 4096 };

static size_t padded(size_t size) { return (size + sizeof(hpf_log_entry) - 1) & -sizeof(hpf_log_entry); }

static hpf_log_entry *last_record(const hpf_log *log) {
    return (hpf_log_entry *)(log->buffer.items + log->last);
}

static bool continues(const hpf_log *log, int tag, uint64_t place) {
    if (log->buffer.count == 0)
        return false;
    const hpf_log_entry *last = last_record(log);
    return last->tag == tag && last->place + last->size == place && last->size < RECORD_LIMIT;
}

void hpf_log_append(hpf_log *log, int tag, uint64_t place, const void *bytes, size_t size) {
    for (size_t done = 0, part; done < size; done += part) {
        part = hpf_least(size - done, RECORD_LIMIT);
        if (!continues(log, tag, place + done)) {
            log->last = log->buffer.count;
            *(hpf_log_entry *)HPF_EXTEND(&log->buffer, sizeof(hpf_log_entry)) =
                (hpf_log_entry){.place = place + done, .tag = tag};
        }
        const size_t before = last_record(log)->size;
        HPF_EXTEND(&log->buffer, padded(before + part) - padded(before));
        hpf_log_entry *record = last_record(log);
        memcpy(record->bytes + before, (const char *)bytes + done, part);
        record->size = (uint32_t)(before + part);
    }
}

hpf_log_entry *hpf_log_next(const hpf_buffer *records, const hpf_log_entry *previous) {
    const size_t next = previous ? (size_t)(previous->bytes - records->items) + padded(previous->size) : 0;
    return next < records->count ? (hpf_log_entry *)(records->items + next) : NULL;
}

size_t hpf_log_quota(void) {
    const size_t share = padded(ROUND_SIZE / (size_t)hpf_process_count());
    return share > LEAST_QUOTA ? share : LEAST_QUOTA;
}

bool hpf_log_gather(hpf_log *log, bool more) {
    const size_t own = 2 * log->buffer.count + more;
    HPF_AUTO size_t *sizes = hpf_all_gather_each(&own, sizeof own);
    size_t total = 0;
    for (int p = 0; p < hpf_process_count(); p++) {
        more |= sizes[p] % 2;
        total += sizes[p] /= 2;
    }
    char *all = HPF_RESERVE(&log->buffer, log->buffer.count = total);
    if (total > 0)
        hpf_all_gather_in_order(all, all, sizes);
    return more;
}
