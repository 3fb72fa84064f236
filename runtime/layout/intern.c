/* Interning. A pool has the objects by their digests, and their counts lie just before them. */
#include "layout/axis.h"
#include <pthread.h>

typedef struct {
    uint64_t digest;
    size_t key_size, references;
} header;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static header *header_of(const void *object) { return (header *)object - 1; }

void *hpf_intern_draft(size_t size) { return (header *)hpf_new(1, sizeof(header) + size) + 1; }

static header *find_equal(const hpf_pool *pool, const header *wanted) {
    HPF_EACH_MATCH(match, pool, wanted->digest) {
        header *known = match->value;
        if (known->key_size == wanted->key_size && memcmp(known + 1, wanted + 1, wanted->key_size) == 0)
            return known;
    }
    return NULL;
}

void *hpf_intern(hpf_pool *pool, void *draft, size_t key_size) {
    header *fresh = header_of(draft);
    *fresh = (header){.digest = hpf_digest(draft, key_size), .key_size = key_size};
    pthread_mutex_lock(&lock);
    header *entry = find_equal(pool, fresh);
    if (entry)
        free(fresh);
    else
        hpf_hash_add(pool, fresh->digest, entry = fresh);
    entry->references++;
    pthread_mutex_unlock(&lock);
    return entry + 1;
}

void hpf_intern_retain(const void *object) {
    pthread_mutex_lock(&lock);
    header_of(object)->references++;
    pthread_mutex_unlock(&lock);
}

void hpf_intern_release(hpf_pool *pool, const void *object, void (*finish)(const void *object)) {
    header *entry = header_of(object);
    pthread_mutex_lock(&lock);
    bool last = --entry->references == 0;
    if (last) {
        hpf_hash_entry *match = NULL;
        while ((match = hpf_hash_next(pool, entry->digest, match))->value != entry)
            continue;
        hpf_hash_erase(pool, match);
    }
    pthread_mutex_unlock(&lock);
    if (!last)
        return;
    if (finish)
        finish(object);
    free(entry);
}
