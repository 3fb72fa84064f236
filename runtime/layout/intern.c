/* Interning, by a chained hash table whose links and counts lie just before the objects. */
#include "layout/intern.h"
#include "process/process.h"
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct hpf_interned {
    struct hpf_interned *next;
    size_t hash, key_size, references;
} header;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static header *header_of(const void *object) { return (header *)object - 1; }

static size_t hash_of(const char *key, size_t size) {
    uint64_t hash = size;
    for (size_t i = 0; i + sizeof hash <= size; i += sizeof hash) {
        uint64_t word;
        memcpy(&word, key + i, sizeof word);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    return hash;
}

static header **bucket_of(const hpf_pool *pool, const header *entry) {
    return &pool->buckets[entry->hash & (pool->bucket_count - 1)];
}

static void insert(hpf_pool *pool, header *entry) {
    entry->next = *bucket_of(pool, entry);
    *bucket_of(pool, entry) = entry;
}

static void grow(hpf_pool *pool) {
    hpf_pool old = *pool;
    pool->bucket_count = old.bucket_count ? 2 * old.bucket_count : 64;
    pool->buckets = (header **)hpf_new(pool->bucket_count, sizeof *pool->buckets);
    for (size_t i = 0; i < old.bucket_count; i++)
        for (header *entry = old.buckets[i], *next; entry; entry = next) {
            next = entry->next;
            insert(pool, entry);
        }
    free((void *)old.buckets);
}

void *hpf_intern_draft(size_t size) { return (header *)hpf_new(1, sizeof(header) + size) + 1; }

void *hpf_intern(hpf_pool *pool, void *draft, size_t key_size) {
    header *fresh = header_of(draft);
    *fresh = (header){.hash = hash_of(draft, key_size), .key_size = key_size};
    pthread_mutex_lock(&lock);
    if (pool->count == pool->bucket_count)
        grow(pool);
    header *entry = *bucket_of(pool, fresh);
    while (entry && (entry->hash != fresh->hash || entry->key_size != key_size ||
                     memcmp(entry + 1, draft, key_size) != 0))
        entry = entry->next;
    if (entry) {
        free(fresh);
    } else {
        entry = fresh;
        insert(pool, entry);
        pool->count++;
    }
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
        header **link = bucket_of(pool, entry);
        while (*link != entry)
            link = &(*link)->next;
        *link = entry->next;
        pool->count--;
    }
    pthread_mutex_unlock(&lock);
    if (!last)
        return;
    if (finish)
        finish(object);
    free(entry);
}
