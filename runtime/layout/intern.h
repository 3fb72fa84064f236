/* Pools of reference-counted objects, in which equal objects are the same pointer. Any thread may call. */
#ifndef HPF_INTERN_H
#define HPF_INTERN_H

#include <stdbool.h>
#include <stddef.h>

/* All zeros is the empty pool. */
typedef struct {
    struct hpf_interned **buckets;
    size_t bucket_count, count;
} hpf_pool;

/* A zeroed object to fill in and pass to hpf_intern. */
void *hpf_intern_draft(size_t size);
/* Returns a reference to the pool's object with the same first `key_size` bytes. That is the draft itself if
 * there was none; otherwise the draft is freed. */
void *hpf_intern(hpf_pool *pool, void *draft, size_t key_size);
void hpf_intern_retain(const void *object);
/* The last reference calls `finish`, unless that is NULL, and frees the object. */
void hpf_intern_release(hpf_pool *pool, const void *object, void (*finish)(const void *object));

#endif
