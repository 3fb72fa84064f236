/* A thread's cache of other processes' elements, for one loop. `stretch` is where the access starts. */
#ifndef HPF_ACCESS_REMOTE_H
#define HPF_ACCESS_REMOTE_H

#include "access/accessor.h"

/* `size` is how much the caller wants. The bytes include the thread's own stores. */
hpf_reach hpf_remote_load(hpf_accessor *accessor, hpf_recent *recent, hpf_stretch stretch, size_t size);

/* Stores some of the bytes, and returns how many. It fetches nothing. */
size_t hpf_remote_store(hpf_accessor *accessor, const hpf_array *array, hpf_stretch stretch, const char *from,
                        size_t size);

/* Empties the cache, and returns when the owners have made its stores. */
void hpf_remote_flush(hpf_accessor *accessor);

#endif
