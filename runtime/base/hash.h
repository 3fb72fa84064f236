/* A hash table from 64-bit keys to pointers that are not null, and ways to make keys. */
#ifndef HPF_BASE_HASH_H
#define HPF_BASE_HASH_H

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

/* Where the search for a key starts. The capacity must not be 0. */
static inline size_t hpf_hash_home(const hpf_hash *hash, uint64_t key) {
    return key * 0x9e3779b97f4a7c15U >> (__builtin_clzll(hash->capacity) + 1);
}

/* The key's first entry after `previous`, or of all if that is NULL. Returns NULL if there is none. */
static inline hpf_hash_entry *hpf_hash_next(const hpf_hash *hash, uint64_t key,
                                            const hpf_hash_entry *previous) {
    if (hash->count == 0)
        return NULL;
    const size_t mask = hash->capacity - 1;
    size_t slot = previous ? (size_t)(previous + 1 - hash->entries) & mask : hpf_hash_home(hash, key);
    for (; hash->entries[slot].value; slot = (slot + 1) & mask)
        if (hash->entries[slot].key == key)
            return &hash->entries[slot];
    return NULL;
}

/* A loop over the entries of a key that several values may share. */
#define HPF_EACH_MATCH(match, hash, key)                                                                     \
    for (hpf_hash_entry *match = NULL; (match = hpf_hash_next(hash, key, match));)

static inline void *hpf_hash_find(const hpf_hash *hash, uint64_t key) {
    const hpf_hash_entry *entry = hpf_hash_next(hash, key, NULL);
    return entry ? entry->value : NULL;
}

/* The first adds an entry beside any that the key has, and the second replaces the key's value. */
void hpf_hash_add(hpf_hash *hash, uint64_t key, void *value);
void hpf_hash_set(hpf_hash *hash, uint64_t key, void *value);
/* Remove one entry, or those whose keys are in [begin, end). Others may move. */
void hpf_hash_erase(hpf_hash *hash, hpf_hash_entry *entry);
void hpf_hash_remove(hpf_hash *hash, uint64_t begin, uint64_t end);
/* Leaves the empty table, which holds no memory. */
void hpf_hash_clear(hpf_hash *hash);

/* A digest that takes in one more word, and the digest of some bytes. */
static inline uint64_t hpf_mix(uint64_t digest, uint64_t word) {
    digest = (digest ^ word) * 0x9e3779b97f4a7c15U;
    digest = (digest ^ digest >> 32) * 0xd6e8feb86659fd93U;
    return (digest ^ digest >> 32) + 1;
}
uint64_t hpf_digest(const void *bytes, size_t size);

#endif
