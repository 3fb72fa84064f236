#include "copy/hold.h"
#include "access/access.h"
#include "access/notes.h"
#include "access/replica.h"
#include "process/process.h"

/* Each range of a copy is a mapping of its own, and Linux allows a process about 65,000. */
enum { MOST_RANGES = 256 };
/* An array that has streamed through the pool this often has earned a copy that stays. */
enum { PASSES_TO_EARN = 3 };

/* The array may end while it is held, so it is known by its address and id. */
typedef struct {
    hpf_hold hold;
    const char *address; /* null: stands for all arrays with a greater id */
    uint64_t id;
} entry;

static entry *entries;
static int entry_count, capacity;
static int depth; /* of hpf_sections_take */

static hpf_array *array_of(const entry *held) {
    hpf_array *array = held->address ? hpf_array_find(held->address) : NULL;
    return array && array->id == held->id ? array : NULL;
}

static void push(entry added) {
    if (entry_count == capacity) {
        capacity = 2 * capacity + 16;
        entries = hpf_resize(entries, (size_t)capacity, sizeof *entries);
    }
    entries[entry_count++] = added;
}

static bool is_adopted(const hpf_array *array) {
    for (const entry *open = entries; open < entries + entry_count; open++)
        if (!open->address && array->id > open->id)
            return true;
    return false;
}

/* The pages of the array that open or wanted holds have. */
static void find_held(const hpf_array *array, const hpf_hold wanted[], int count, hpf_intervals *held) {
    held->count = 0;
    if (is_adopted(array))
        hpf_intervals_add(held, hpf_copy_pages(array, (hpf_range){0, HPF_INDEX_MAX}));
    for (const entry *open = entries; open < entries + entry_count; open++)
        if (open->address && open->id == array->id)
            hpf_intervals_add(held, open->hold.pages);
    for (int k = 0; k < count; k++)
        if (wanted[k].array == array)
            hpf_intervals_add(held, wanted[k].pages);
}

static hpf_index fresh_memory(const hpf_hold wanted[], int count) {
    hpf_index fresh = 0;
    for (int k = 0; k < count; k++)
        fresh += hpf_intervals_missing(&hpf_copy_of(wanted[k].array)->backed, wanted[k].pages);
    return fresh;
}

static hpf_index held_memory(const hpf_hold wanted[], int count) {
    hpf_intervals held = {0};
    hpf_index total = 0;
    for (const hpf_plain_copy *copy = hpf_copy_oldest(); copy; copy = hpf_copy_newer(copy)) {
        find_held(copy->array, wanted, count, &held);
        for (size_t k = 0; k < held.count; k++)
            total += held.items[k].end - held.items[k].begin;
    }
    hpf_intervals_destroy(&held);
    return total;
}

bool hpf_holds_fit(const hpf_hold wanted[], int count) {
    return fresh_memory(wanted, count) == 0 || held_memory(wanted, count) <= hpf_copy_budget();
}

hpf_index hpf_held_size(const hpf_array *array) {
    hpf_index size = is_adopted(array) ? (hpf_index)array->size : 0;
    for (const entry *open = entries; open < entries + entry_count; open++)
        if (open->address && open->id == array->id)
            size = hpf_max(size, hpf_range_size(open->hold.pages));
    return size;
}

static void evict_unheld(hpf_array *array, const hpf_hold wanted[], int count) {
    hpf_intervals held = {0};
    find_held(array, wanted, count, &held);
    hpf_range rest = {0, HPF_INDEX_MAX};
    for (hpf_range gap; gap = hpf_intervals_gap(&held, rest), gap.begin < gap.end; rest.begin = gap.end)
        hpf_copy_evict(array, gap);
    hpf_intervals_destroy(&held);
}

/* Evicts the oldest copies, of all or of those in the pool, until they take no more than `room`. */
static void shrink(hpf_index room, bool in_pool, const hpf_hold wanted[], int count) {
    for (const hpf_plain_copy *copy = hpf_copy_oldest(); copy; copy = hpf_copy_newer(copy))
        room -= in_pool && copy->is_earned ? 0 : copy->memory;
    for (hpf_plain_copy *copy = hpf_copy_oldest(); copy && room < 0; copy = hpf_copy_newer(copy)) {
        if (in_pool && copy->is_earned)
            continue;
        const hpf_index before = copy->memory;
        evict_unheld(copy->array, wanted, count);
        room += before - copy->memory;
        copy->crowded_out += in_pool ? before - copy->memory : 0;
    }
}

static void make_room(const hpf_hold wanted[], int count, hpf_index fresh) {
    const bool is_earned = held_memory(wanted, count) > HPF_COPY_POOL;
    for (int k = 0; k < count; k++) {
        hpf_plain_copy *copy = wanted[k].array->copy;
        const hpf_index size = (hpf_index)copy->array->size;
        copy->is_earned |=
            is_earned || (copy->crowded_out > PASSES_TO_EARN * size && size <= hpf_copy_budget());
    }
    shrink(HPF_COPY_POOL - (is_earned ? 0 : fresh), true, wanted, count);
    shrink(hpf_copy_budget() - fresh, false, wanted, count);
}

void hpf_holds_open(const hpf_hold wanted[], int count) {
    const hpf_index fresh = fresh_memory(wanted, count);
    if (fresh > 0)
        make_room(wanted, count, fresh);
    for (const hpf_hold *hold = wanted; hold < wanted + count; hold++) {
        hpf_array *array = hold->array;
        if (array->copy->valid.count + array->copy->dirty.count + array->copy->backed.count > MOST_RANGES)
            evict_unheld(array, wanted, count);
        hpf_copy_acquire(array, hold->pages, hold->writes);
        push((entry){*hold, array->address, array->id});
        if (hold->is_loan && array->loans++ == 0)
            hpf_notes_count_replicas(1);
    }
}

void hpf_hold_new_arrays(uint64_t newest) { push((entry){.id = newest}); }

void hpf_holds_adopt(hpf_array *array) {
    if (depth == 0 && !array->is_template && is_adopted(array))
        hpf_copy_acquire(array, hpf_copy_pages(array, (hpf_range){0, HPF_INDEX_MAX}), true);
}

static void adopt(hpf_array *array, void *unused) {
    (void)unused;
    hpf_holds_adopt(array);
}

int hpf_hold_count(void) { return entry_count; }

void hpf_holds_close(int kept) {
    while (entry_count > kept) {
        const entry *closed = &entries[--entry_count];
        hpf_array *array = closed->hold.is_loan ? array_of(closed) : NULL;
        if (array && --array->loans == 0) {
            hpf_notes_count_replicas(-1);
            hpf_replica_invalidate(array);
        }
    }
}

bool hpf_sections_are_taken(void) { return depth > 0; }

void hpf_sections_take(void) {
    if (depth++ > 0 || !hpf_copies_exist())
        return;
    for (hpf_plain_copy *copy = hpf_copy_oldest(); copy; copy = hpf_copy_newer(copy)) {
        hpf_copy_flush(copy->array);
        copy->version = copy->array->version;
    }
    hpf_access_forget();
}

void hpf_sections_leave(void) {
    if (--depth > 0 || (!hpf_copies_exist() && entry_count == 0))
        return;
    hpf_access_forget();
    for (const hpf_plain_copy *copy = hpf_copy_oldest(); copy; copy = hpf_copy_newer(copy))
        if (copy->version != copy->array->version)
            hpf_copy_invalidate(copy->array, (hpf_range){0, HPF_INDEX_MAX});
    for (const entry *open = entries; open < entries + entry_count; open++) {
        hpf_array *array = array_of(open);
        if (array)
            hpf_copy_acquire(array, open->hold.pages, open->hold.writes);
        else if (!open->address)
            hpf_arrays_visit(adopt, NULL);
    }
}
