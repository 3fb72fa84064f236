/* Fetching and storing other processes' elements during a loop, and answering their requests.
 *
 * The iterations of a loop are independent, so an owner may answer at any moment: the bytes that the asking
 * iteration uses are not changing. */
#ifndef HPF_ACCESS_SERVICE_H
#define HPF_ACCESS_SERVICE_H

#include "access/cache.h"
#include "access/log.h"

/* The main thread brackets a loop that serves with these, on all processes. It calls hpf_service_agree last
 * before the end, once all its process's requests have been answered. */
void hpf_service_begin(void);
void hpf_service_end(void);
bool hpf_service_is_on(void);

/* Any thread. Answers waiting requests, and returns whether there were any. */
bool hpf_service_poll(void);

/* Collective. Answers requests until every process has called it. Returns the or of their bits. */
uint64_t hpf_service_agree(uint64_t bits);

/* Returns these lines of the owner's share, one after another, valid until this thread's next request. */
const char *hpf_service_fetch(int owner, const hpf_array *array, const hpf_fetch *fetch);

/* Sends stores to their owner. A record's place is the array's address plus a position in the share. */
void hpf_service_store(int owner, const hpf_log *stores);
/* Returns when the owners have made this thread's stores. */
void hpf_service_wait(void);

#endif
