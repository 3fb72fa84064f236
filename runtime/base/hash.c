/* Open addressing with linear probing, at most half full. */
#include "base/hash.h"
#include "base/base.h"

static void grow(hpf_hash *hash) {
    const hpf_hash old = *hash;
    *hash = (hpf_hash){.capacity = old.capacity ? 2 * old.capacity : 16};
    hash->entries = hpf_new(hash->capacity, sizeof *hash->entries);
    for (size_t slot = 0; slot < old.capacity; slot++)
        if (old.entries[slot].value)
            hpf_hash_add(hash, old.entries[slot].key, old.entries[slot].value);
    free(old.entries);
}

void hpf_hash_add(hpf_hash *hash, uint64_t key, void *value) {
    if (2 * hash->count >= hash->capacity)
        grow(hash);
    hash->count++;
    size_t slot = hpf_hash_home(hash, key);
    while (hash->entries[slot].value)
        slot = (slot + 1) & (hash->capacity - 1);
    hash->entries[slot] = (hpf_hash_entry){key, value};
}

void hpf_hash_set(hpf_hash *hash, uint64_t key, void *value) {
    hpf_hash_entry *entry = hpf_hash_next(hash, key, NULL);
    if (entry)
        entry->value = value;
    else
        hpf_hash_add(hash, key, value);
}

/* A later entry moves into the hole if its search would have to cross that. */
void hpf_hash_erase(hpf_hash *hash, hpf_hash_entry *entry) {
    const size_t mask = hash->capacity - 1;
    size_t hole = (size_t)(entry - hash->entries);
    for (size_t slot = (hole + 1) & mask; hash->entries[slot].value; slot = (slot + 1) & mask)
        if (((slot - hpf_hash_home(hash, hash->entries[slot].key)) & mask) >= ((slot - hole) & mask)) {
            hash->entries[hole] = hash->entries[slot];
            hole = slot;
        }
    hash->entries[hole].value = NULL;
    hash->count--;
}

void hpf_hash_remove(hpf_hash *hash, uint64_t begin, uint64_t end) {
    for (size_t slot = 0; slot < hash->capacity; slot++)
        while (hash->entries[slot].value && hash->entries[slot].key - begin < end - begin)
            hpf_hash_erase(hash, &hash->entries[slot]);
}

void hpf_hash_clear(hpf_hash *hash) {
    if (!hash->entries)
        return;
    free(hash->entries);
    *hash = (hpf_hash){0};
}

uint64_t hpf_digest(const void *bytes, size_t size) {
    uint64_t digest = size, word;
    for (; size >= sizeof word; size -= sizeof word, bytes = (const char *)bytes + sizeof word) {
        memcpy(&word, bytes, sizeof word);
        digest = hpf_mix(digest, word);
    }
    word = 0;
    memcpy(&word, bytes, size);
    return hpf_mix(digest, word);
}
