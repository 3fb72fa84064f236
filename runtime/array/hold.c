/* The stack of open holds, and making room for more. */
#include "array/acquire.h"
#include "array/copy.h"

/* Each range of a copy is a mapping of its own, and Linux allows a process about 65,000. */
enum { MOST_RANGES = 256 };
/* An array that has streamed through the pool this often has earned a copy that stays. Setting it up takes
 * fewer passes. */
enum { PASSES_TO_EARN = 6 };

typedef struct {
    hpf_hold hold;
    hpf_stamp array; /* which may end while it is held. Without an address: all arrays with a greater id. */
} entry;

static HPF_VECTOR(entry) entries;
static int copied_in_count;

int hpf_copied_in_count(void) { return copied_in_count; }

static bool is_adopted(const hpf_array *array) {
    HPF_EACH(open, &entries)
        if (!open->array.address && array->id > open->array.id)
            return true;
    return false;
}

/* The pages of the array that open or wanted holds have. */
static hpf_intervals find_held(const hpf_array *array, const hpf_hold wanted[], size_t count) {
    hpf_intervals held = {0};
    if (is_adopted(array))
        hpf_intervals_add(&held, hpf_copy_pages(array, HPF_ALL_BYTES));
    HPF_EACH(open, &entries)
        if (open->array.address && open->array.id == array->id)
            hpf_intervals_add(&held, open->hold.pages);
    for (size_t k = 0; k < count; k++)
        if (wanted[k].array == array)
            hpf_intervals_add(&held, wanted[k].pages);
    return held;
}

static hpf_index fresh_memory(const hpf_hold wanted[], size_t count) {
    hpf_index fresh = 0;
    for (size_t k = 0; k < count; k++)
        fresh += hpf_intervals_missing(&hpf_copy_of(wanted[k].array)->backed, wanted[k].pages);
    return fresh;
}

static hpf_index held_memory(const hpf_hold wanted[], size_t count) {
    hpf_index total = 0;
    HPF_EACH_COPY(copy) {
        HPF_AUTO hpf_intervals held = find_held(copy->array, wanted, count);
        HPF_EACH(pages, &held)
            total += hpf_range_size(*pages);
    }
    return total;
}

bool hpf_holds_fit(const hpf_hold wanted[], size_t count) {
    return fresh_memory(wanted, count) == 0 || held_memory(wanted, count) <= hpf_copy_budget();
}

hpf_index hpf_held_size(const hpf_array *array) {
    hpf_index size = is_adopted(array) ? (hpf_index)array->size : 0;
    HPF_EACH(open, &entries)
        if (open->array.address && open->array.id == array->id)
            size = hpf_max(size, hpf_range_size(open->hold.pages));
    return size;
}

static void evict_unheld(hpf_array *array, const hpf_hold wanted[], size_t count) {
    HPF_AUTO hpf_intervals held = find_held(array, wanted, count);
    hpf_range rest = {0, HPF_INDEX_MAX};
    for (hpf_range gap; gap = hpf_intervals_gap(&held, rest), gap.begin < gap.end; rest.begin = gap.end)
        hpf_copy_evict(array, gap);
}

/* Evicts the oldest copies, of all or of those in the pool, until they take no more than `room`. */
static void shrink(hpf_index room, bool in_pool, const hpf_hold wanted[], size_t count) {
    HPF_EACH_COPY(copy)
        room -= in_pool && copy->is_earned ? 0 : copy->memory;
    HPF_EACH_COPY(copy) {
        if (room >= 0 || (in_pool && copy->is_earned))
            continue;
        const hpf_index before = copy->memory;
        evict_unheld(copy->array, wanted, count);
        room += before - copy->memory;
        copy->crowded_out += in_pool ? before - copy->memory : 0;
    }
}

static void make_room(const hpf_hold wanted[], size_t count, hpf_index fresh) {
    const bool is_earned = held_memory(wanted, count) > HPF_COPY_POOL;
    for (size_t k = 0; k < count; k++) {
        hpf_plain_copy *copy = wanted[k].array->copy;
        const hpf_index size = (hpf_index)copy->array->size;
        copy->is_earned |=
            is_earned || (copy->crowded_out > PASSES_TO_EARN * size && size <= hpf_copy_budget());
    }
    shrink(HPF_COPY_POOL - (is_earned ? 0 : fresh), true, wanted, count);
    shrink(hpf_copy_budget() - fresh, false, wanted, count);
}

void hpf_holds_open(const hpf_hold wanted[], size_t count) {
    const hpf_index fresh = fresh_memory(wanted, count);
    if (fresh > 0)
        make_room(wanted, count, fresh);
    for (const hpf_hold *hold = wanted; hold < wanted + count; hold++) {
        hpf_array *array = hold->array;
        if (array->copy->valid.count + array->copy->dirty.count + array->copy->backed.count > MOST_RANGES)
            evict_unheld(array, wanted, count);
        hpf_acquire(array, hold->pages, HPF_IN_COPY, hold->writes);
        HPF_PUSH(&entries, (entry){*hold, hpf_stamp_of(array)});
        copied_in_count += hold->is_copy_in && array->copied_in++ == 0;
    }
}

/* A copy that only served to set its array up goes soon. One that is wanted again stays ever longer. */
void hpf_copies_age(void) {
    enum { LARGE_COPY = 1 << 20, IDLE_LOOPS = 64, MOST_RETURNS = 8 };
    if (entries.count > 0 || hpf_all_are_acquired())
        return;
    HPF_EACH_COPY(copy)
        if (copy->memory >= LARGE_COPY && copy->returns < MOST_RETURNS &&
            ++copy->idle > IDLE_LOOPS << 3 * copy->returns) {
            hpf_copy_evict(copy->array, HPF_ALL_BYTES);
            copy->demand = 0;
            copy->returns++;
        }
}

void hpf_hold_new_arrays(uint64_t newest) { HPF_PUSH(&entries, (entry){.array.id = newest}); }

void hpf_holds_adopt(hpf_array *array) {
    if (!hpf_all_are_acquired() && !array->is_template && is_adopted(array))
        hpf_acquire(array, hpf_copy_pages(array, HPF_ALL_BYTES), HPF_IN_COPY, true);
}

int hpf_hold_count(void) { return (int)entries.count; }

void hpf_holds_close(int kept) {
    while (hpf_hold_count() > kept) {
        const entry *closed = &entries.items[--entries.count];
        hpf_array *array = closed->hold.is_copy_in ? hpf_stamp_find(closed->array) : NULL;
        if (array && --array->copied_in == 0) {
            copied_in_count--;
            hpf_commit(array);
        }
    }
}

void hpf_holds_renew(void) {
    HPF_EACH(open, &entries) {
        hpf_array *array = hpf_stamp_find(open->array);
        if (array)
            hpf_acquire(array, open->hold.pages, HPF_IN_COPY, open->hold.writes);
        if (open->array.address)
            continue;
        HPF_LOCK_ARRAYS(error);
        HPF_EACH_ARRAY(each)
            hpf_holds_adopt(each);
    }
}
