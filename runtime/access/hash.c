/* Open addressing with linear probing, at most half full. */
#include "access/hash.h"
#include "process/process.h"
#include <stdlib.h>

static void grow(hpf_hash *hash) {
    hpf_hash larger = {.count = hash->count, .capacity = hash->capacity ? 2 * hash->capacity : 16};
    larger.entries = hpf_new(larger.capacity, sizeof *larger.entries);
    for (size_t i = 0; i < hash->capacity; i++)
        if (hash->entries[i].value)
            *hpf_hash_entry_for(&larger, hash->entries[i].key) = hash->entries[i];
    free(hash->entries);
    *hash = larger;
}

void hpf_hash_set(hpf_hash *hash, uint64_t key, void *value) {
    if (2 * hash->count >= hash->capacity)
        grow(hash);
    hpf_hash_entry *entry = hpf_hash_entry_for(hash, key);
    hash->count += !entry->value;
    *entry = (hpf_hash_entry){key, value};
}

void hpf_hash_remove(hpf_hash *hash, uint64_t begin, uint64_t end) {
    hpf_hash rest = {0};
    for (const hpf_hash_entry *entry = hash->entries; entry < hash->entries + hash->capacity; entry++)
        if (entry->value && (entry->key < begin || entry->key >= end))
            hpf_hash_set(&rest, entry->key, entry->value);
    hpf_hash old = rest;
    if (rest.count < hash->count) {
        old = *hash;
        *hash = rest;
    }
    hpf_hash_clear(&old);
}

void hpf_hash_clear(hpf_hash *hash) {
    if (!hash->entries)
        return;
    free(hash->entries);
    *hash = (hpf_hash){0};
}
