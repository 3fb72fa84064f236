/* A hash table from 64-bit keys to pointers that are not null. */
#ifndef HPF_ACCESS_HASH_H
#define HPF_ACCESS_HASH_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t key;
    void *value;
} hpf_hash_entry;

/* All zeros is the empty table. */
typedef struct {
    hpf_hash_entry *entries;
    size_t count, capacity;
} hpf_hash;

/* The key's entry, or the free one where it belongs. The capacity must not be 0. */
static inline hpf_hash_entry *hpf_hash_entry_for(const hpf_hash *hash, uint64_t key) {
    size_t slot = key * 0x9e3779b97f4a7c15U >> (__builtin_clzll(hash->capacity) + 1);
    while (hash->entries[slot].value && hash->entries[slot].key != key)
        slot = (slot + 1) & (hash->capacity - 1);
    return &hash->entries[slot];
}

static inline void *hpf_hash_find(const hpf_hash *hash, uint64_t key) {
    return hash->count ? hpf_hash_entry_for(hash, key)->value : NULL;
}

/* Adds the key, or replaces its value. */
void hpf_hash_set(hpf_hash *hash, uint64_t key, void *value);
/* Removes the keys in [begin, end). */
void hpf_hash_remove(hpf_hash *hash, uint64_t begin, uint64_t end);
/* Leaves the empty table, which holds no memory. */
void hpf_hash_clear(hpf_hash *hash);

#endif
