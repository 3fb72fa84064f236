/* Running a schedule: buffers and persistent requests, kept from one run to the next. */
#ifndef HPF_EXCHANGE_H
#define HPF_EXCHANGE_H

#include "schedule/schedule.h"

typedef struct hpf_exchange hpf_exchange;

/* Local. Borrows the schedule. */
hpf_exchange *hpf_exchange_create(const hpf_schedule *schedule);
void hpf_exchange_destroy(hpf_exchange *exchange);

/* Collective among the partners. `bases` gives each window's address, and is borrowed until the end. A
 * contiguous message travels without a buffer, on requests that are kept for the last few sets of bases, so
 * swapping two arrays sets nothing up again. With `sources_change`, every send is packed at once, and the
 * caller may overwrite the sources before the end. Copies to itself are done when this returns. */
void hpf_exchange_begin(hpf_exchange *exchange, char *const bases[], bool sources_change);
/* Lets messages advance; returns whether hpf_exchange_end would not wait. */
bool hpf_exchange_test(hpf_exchange *exchange);
void hpf_exchange_end(hpf_exchange *exchange);

/* Stores to elements of other owners run the schedule backwards. After hpf_exchange_end,
 * hpf_exchange_remember keeps a copy of what was received. hpf_exchange_return_changes then sends the
 * exclusive or of that copy and the present contents, which the owners apply: bytes that were not stored
 * keep whatever their owner or a third process has put there. hpf_exchange_return_all sends the contents
 * themselves, and needs no run forwards. */
void hpf_exchange_remember(hpf_exchange *exchange, char *const bases[]);
void hpf_exchange_return_changes(hpf_exchange *exchange, char *const bases[]);
void hpf_exchange_return_all(hpf_exchange *exchange, char *const bases[]);

#endif
