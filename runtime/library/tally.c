/* Each thread keeps bins for the elements that it has touched. In the end they meet at the elements' holders,
 * which round each sum once. */
#include "access/access.h"
#include "array/acquire.h"
#include "base/hash.h"
#include "library/field.h"
#include "numeric/types.h"

typedef struct {
    hpf_index key;
    hpf_bins bins[]; /* two if the type is complex */
} entry;

typedef struct {
    hpf_hash numbers; /* from a key to 1 + the number of its entry */
    hpf_buffer entries;
    hpf_index count;
    char padding[128]; /* between threads */
} table;

struct hpf_tally {
    int type, parts;
    size_t entry_size;
    char *base;
    bool is_in_step; /* when it was created; otherwise one thread makes all calls */
    table tables[];
};

hpf_tally *hpf_tally_create(int type, const volatile void *base) {
    hpf_tally *tally = hpf_new(1, sizeof *tally + (size_t)hpf_thread_count() * sizeof(table));
    tally->type = type;
    tally->parts = 1 + hpf_type_is_complex(type);
    tally->entry_size = sizeof(entry) + (size_t)tally->parts * sizeof(hpf_bins);
    tally->base = (char *)base;
    tally->is_in_step = hpf_in_step();
    return tally;
}

static entry *entry_at(const hpf_tally *tally, const char *entries, hpf_index number) {
    return (entry *)(entries + number * tally->entry_size);
}

static hpf_bins *bins_for(const hpf_tally *tally, table *own, hpf_index key) {
    const hpf_index known = (hpf_index)hpf_hash_find(&own->numbers, (uint64_t)key);
    if (known)
        return entry_at(tally, own->entries.items, known - 1)->bins;
    entry *added = memset(HPF_EXTEND(&own->entries, tally->entry_size), 0, tally->entry_size);
    added->key = key;
    hpf_hash_set(&own->numbers, (uint64_t)key, (void *)++own->count);
    return added->bins;
}

void hpf_tally_add_at(hpf_tally *tally, int thread, hpf_index offset, const void *term) {
    hpf_bins_add(bins_for(tally, &tally->tables[thread], offset), tally->type, term, 1);
}

/* The keys of a loop are bytes from the base. A loop that runs in step runs whole on every process, and
 * counts once.
 */
void hpf_tally_add(hpf_tally *tally, const volatile void *address, const void *term) {
    if (hpf_process_rank() == 0 || !hpf_in_step())
        hpf_tally_add_at(tally, tally->is_in_step ? hpf_thread_number() : 0,
                         (const char *)address - tally->base, term);
}

static void absorb(const hpf_tally *tally, table *into, const char *entries, hpf_index count) {
    for (hpf_index k = 0; k < count; k++) {
        const entry *next = entry_at(tally, entries, k);
        hpf_bins_merge(bins_for(tally, into, next->key), next->bins, tally->parts);
    }
}

static void clear(table *own) {
    hpf_hash_clear(&own->numbers);
    HPF_FREE(&own->entries);
    own->count = 0;
}

static table *join_threads(hpf_tally *tally) {
    for (int thread = 1; thread < hpf_thread_count(); thread++) {
        absorb(tally, tally->tables, tally->tables[thread].entries.items, tally->tables[thread].count);
        clear(&tally->tables[thread]);
    }
    return tally->tables;
}

static void send_to_owners(const hpf_tally *tally, hpf_work *work, table *own, const int owners[]) {
    if (work->processes == 1)
        return;
    const hpf_buckets filled =
        hpf_buckets_fill(work, own->entries.items, tally->entry_size, own->count, owners);
    clear(own);
    const hpf_buckets arrived = hpf_buckets_send(work, filled);
    absorb(tally, own, arrived.items, arrived.cuts[work->processes]);
}

/* One sender at a time, so that no process holds the entries of all. */
static void send_to_all(const hpf_tally *tally, hpf_work *work, table *own) {
    const hpf_index *cuts = hpf_work_cuts(work, own->count);
    table all = {0};
    for (int p = 0; p < work->processes; p++) {
        const hpf_index count = cuts[p + 1] - cuts[p];
        char *room = p == work->process ? NULL : hpf_work_new(work, count, tally->entry_size);
        hpf_broadcast(room ? room : own->entries.items, count * tally->entry_size, p);
        absorb(tally, &all, room ? room : own->entries.items, count);
        hpf_work_free(work, room);
    }
    clear(own);
    *own = all;
}

static void destroy(hpf_tally *tally) {
    clear(tally->tables);
    free(tally);
}

void hpf_tally_flush_into(hpf_tally *tally, hpf_work *work, const hpf_field *base) {
    table *own = join_threads(tally);
    int *owners = hpf_work_new(work, own->count, sizeof *owners);
    for (hpf_index k = 0; k < own->count; k++)
        owners[k] = hpf_cuts_holder(base->cuts, work->processes, entry_at(tally, own->entries.items, k)->key);
    send_to_owners(tally, work, own, owners);
    for (hpf_index k = 0; k < own->count; k++) {
        const entry *sum = entry_at(tally, own->entries.items, k);
        hpf_bins_finish(sum->bins, tally->type,
                        base->origin + (sum->key - base->cuts[work->process]) * base->element);
    }
    destroy(tally);
}

static void add_at_owners(const hpf_tally *tally, hpf_work *work, table *own, hpf_array *array) {
    const hpf_index start = tally->base - array->address;
    int *owners = hpf_work_new(work, own->count, sizeof *owners);
    for (hpf_index k = 0; k < own->count; k++) {
        const size_t offset = (size_t)(start + entry_at(tally, own->entries.items, k)->key);
        if (offset >= array->size)
            hpf_fail_alone(&array->site, "a reduction into '%s' updates an element outside it", array->name);
        owners[k] = hpf_share_locate(array, offset).owner;
    }
    send_to_owners(tally, work, own, owners);
    for (hpf_index k = 0; k < own->count; k++) {
        const entry *sum = entry_at(tally, own->entries.items, k);
        const size_t position = hpf_share_locate(array, (size_t)(start + sum->key)).position;
        hpf_bins_finish(sum->bins, tally->type, hpf_share_reach(array, position).memory);
    }
    hpf_commit(array);
}

void hpf_tally_finish(hpf_tally *tally) {
    hpf_work work = hpf_work_open("a reproducible sum", (hpf_site){0}, true);
    table *own = join_threads(tally);
    hpf_array *array = HPF_PROCESSES ? hpf_array_find(tally->base) : NULL;
    if (array && array->copied_in == 0 && tally->is_in_step) {
        add_at_owners(tally, &work, own, array);
    } else {
        if (work.processes > 1)
            send_to_all(tally, &work, own);
        const size_t size = hpf_type_size(tally->type);
        for (hpf_index k = 0; k < own->count; k++) {
            const entry *sum = entry_at(tally, own->entries.items, k);
            hpf_number value;
            hpf_range_read(&value, tally->base + sum->key, size);
            hpf_bins_finish(sum->bins, tally->type, &value);
            hpf_range_write(tally->base + sum->key, &value, size);
        }
    }
    destroy(tally);
    hpf_work_close(&work);
}
