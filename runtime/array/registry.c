/* Finding arrays by address.
 *
 * The ranges are a sorted table under a sequence lock: a reader takes no lock and writes nothing, and tries
 * again if a writer came between. So threads that free plain memory do not contend, and a signal handler can
 * look up the address of a fault. */
#include "array/record.h"
#include <errno.h>
#include <hpf/access.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

typedef struct {
    _Atomic uintptr_t begin, end;
    hpf_record *_Atomic record;
} entry;

typedef struct table {
    _Atomic size_t count;
    size_t capacity;
    struct table *outgrown; /* never freed, since a reader may be in it */
    entry entries[];
} table;

static table empty_table;
static table *_Atomic ranges = &empty_table;
static atomic_uint sequence; /* odd during a change */
static _Thread_local bool changing;
static hpf_record *first, *last;
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

int hpf_arrays_lock(void) {
    int error = errno;
    pthread_mutex_lock(&lock);
    return error;
}

void hpf_arrays_unlock(const int *error) {
    pthread_mutex_unlock(&lock);
    errno = *error;
}

/* How many ranges begin below `limit`. */
static size_t count_below(const table *sorted, uintptr_t limit) {
    size_t low = 0, high = sorted->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (sorted->entries[middle].begin < limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The last record whose range overlaps [begin, end). */
static hpf_record *overlapping(uintptr_t begin, uintptr_t end) {
    const table *sorted = ranges;
    size_t below = count_below(sorted, end);
    return below > 0 && sorted->entries[below - 1].end > begin ? sorted->entries[below - 1].record : NULL;
}

hpf_array *hpf_array_find(const volatile void *address) {
    if (HPF_PROCESSES && !HPF_IN_ARENA(address))
        return NULL;
    for (;; sched_yield()) {
        unsigned before = sequence;
        hpf_record *record = overlapping((uintptr_t)address, (uintptr_t)address + 1);
        if (before % 2 == 0 && sequence == before)
            return (hpf_array *)record;
        if (changing) /* a signal interrupted this thread's own change */
            return NULL;
    }
}

hpf_record *hpf_record_at(const void *address) {
    hpf_record *record = hpf_record_find(address);
    return record && record->array.address == address ? record : NULL;
}

int hpf_distinct(const volatile void *one, const volatile void *other) {
    const hpf_array *arrays[2] = {hpf_array_find(one), hpf_array_find(other)};
    const volatile void *others[2] = {other, one};
    for (int i = 0; i < 2; i++)
        if (arrays[i] && (uintptr_t)others[i] - (uintptr_t)arrays[i]->address <= arrays[i]->size)
            return 0;
    return arrays[0] || arrays[1];
}

int hpf_seem_distinct(const volatile void *one, const volatile void *other) {
    return hpf_distinct(one, other) || (one != other && !hpf_array_find(one) && !hpf_array_find(other));
}

static void set_entry(entry *to, uintptr_t begin, uintptr_t end, hpf_record *record) {
    atomic_store_explicit(&to->begin, begin, memory_order_release);
    atomic_store_explicit(&to->end, end, memory_order_release);
    atomic_store_explicit(&to->record, record, memory_order_release);
}

static void copy_entry(entry *to, const entry *from) { set_entry(to, from->begin, from->end, from->record); }

static table *table_with_room(void) {
    table *old = ranges;
    if (old->count < old->capacity)
        return old;
    size_t capacity = 2 * old->capacity + 16;
    table *larger = hpf_new(1, sizeof *larger + capacity * sizeof(entry));
    larger->capacity = capacity;
    larger->outgrown = old;
    larger->count = old->count;
    for (size_t i = 0; i < old->count; i++)
        copy_entry(&larger->entries[i], &old->entries[i]);
    ranges = larger;
    return larger;
}

static void begin_change(void) {
    changing = true;
    sequence++;
}

static void end_change(void) {
    sequence++;
    changing = false;
}

void hpf_record_register(hpf_record *record) {
    uintptr_t begin = (uintptr_t)record->array.address;
    uintptr_t end = begin + (HPF_PROCESSES ? record->array.size + 1 : record->bytes + (record->bytes == 0));
    for (hpf_record *stale; (stale = overlapping(begin, end));) {
        if (record->target == stale)
            hpf_record_attach(record, NULL);
        hpf_record_destroy(stale);
    }
    table *sorted = table_with_room();
    size_t place = count_below(sorted, begin);
    begin_change();
    for (size_t i = sorted->count++; i > place; i--)
        copy_entry(&sorted->entries[i], &sorted->entries[i - 1]);
    set_entry(&sorted->entries[place], begin, end, record);
    end_change();
    record->registered = true;
    record->previous = last;
    record->next = NULL;
    *(last ? &last->next : &first) = record;
    last = record;
}

void hpf_record_unregister(hpf_record *record) {
    if (!record->registered)
        return;
    table *sorted = ranges;
    size_t place = count_below(sorted, (uintptr_t)record->array.address);
    begin_change();
    for (size_t i = place, count = --sorted->count; i < count; i++)
        copy_entry(&sorted->entries[i], &sorted->entries[i + 1]);
    end_change();
    record->registered = false;
    *(record->previous ? &record->previous->next : &first) = record->next;
    *(record->next ? &record->next->previous : &last) = record->previous;
}

hpf_record *hpf_record_first(void) { return first; }

void hpf_arrays_visit(void (*visit)(hpf_array *array, void *context), void *context) {
    HPF_LOCK_ARRAYS(error);
    for (hpf_record *record = first; record; record = record->next)
        visit(&record->array, context);
}
