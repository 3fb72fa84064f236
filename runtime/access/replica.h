/* Sequential code's view of mapped arrays: lines that every process holds. The main thread calls these in
 * step, for arrays that are not on loan. */
#ifndef HPF_ACCESS_REPLICA_H
#define HPF_ACCESS_REPLICA_H

#include "access/accessor.h"

/* Collective on a miss. `size` is how much the caller wants from `offset` on. */
hpf_reach hpf_replica_load(const hpf_array *array, size_t offset, size_t size);

/* Local. Where a store goes: to the result, and to *mirror. Advances the version if that is due. */
hpf_reach hpf_replica_store(hpf_array *array, size_t offset, char **mirror);

/* Local. Only advances the version, for a store to a plain copy. Flushing that makes the lines stale. */
void hpf_replica_note_store(hpf_array *array);

/* Collective. Reads past the cache. Unless `everywhere`, only process 0 gets the bytes, and only it needs
 * room for them. */
void hpf_replica_read(const hpf_array *array, size_t offset, char *to, size_t size, bool everywhere);

/* After the sections were written directly: advances the version, and so makes the cached lines stale. */
void hpf_replica_invalidate(hpf_array *array);

/* The versions may have been looked at, so the next store to each array advances its version again. */
void hpf_replica_forget(void);

#endif
