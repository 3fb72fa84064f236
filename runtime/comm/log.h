/* Logs: lists of byte strings that each belong at some place. They hold stores until these are made, and are
 * the messages that carry stores and partial results between processes. */
#ifndef HPF_COMM_LOG_H
#define HPF_COMM_LOG_H

#include "base/vector.h"

/* What `place` and `tag` mean is up to the log's user. The bytes are aligned for any arithmetic type. */
typedef struct {
    uint64_t place;
    uint32_t size;
    int32_t tag;
    char bytes[];
} hpf_log_entry;

/* All zeros is the empty log. One log's buffer may be appended to another's. */
typedef struct {
    hpf_buffer buffer;
    size_t last; /* where the last record starts */
} hpf_log;

/* Continues the last record if it has this tag and ends at `place`. */
void hpf_log_append(hpf_log *log, int tag, uint64_t place, const void *bytes, size_t size);
/* The record after `previous`, or the first if that is NULL; NULL at the end. */
hpf_log_entry *hpf_log_next(const hpf_buffer *records, const hpf_log_entry *previous);

/* The size at which a process should stop adding to its log for one round of hpf_log_gather. */
size_t hpf_log_quota(void);
/* Collective. Replaces the records with those of all processes, in order. Returns whether any process said
 * that it has `more` for another round. */
bool hpf_log_gather(hpf_log *log, bool more);

#endif
