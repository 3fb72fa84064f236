/* Finding arrays by address.
 *
 * The ranges are a sorted table under a sequence lock: a reader takes no lock and writes nothing, and tries
 * again if a writer came between. So threads that free plain memory do not contend, and a signal handler can
 * look up the address of a fault. */
#include "array/create.h"
#include "array/share.h"
#include <hpf/access.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

typedef struct {
    _Atomic uintptr_t begin, end;
    hpf_array *_Atomic array;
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
static TAILQ_HEAD(, hpf_array) by_age = TAILQ_HEAD_INITIALIZER(by_age);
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
    return HPF_FIRST_WITHOUT(k, sorted->count, sorted->entries[k].begin < limit);
}

/* The last array whose range overlaps [begin, end). */
static hpf_array *overlapping(uintptr_t begin, uintptr_t end) {
    const table *sorted = ranges;
    size_t below = count_below(sorted, end);
    return below > 0 && sorted->entries[below - 1].end > begin ? sorted->entries[below - 1].array : NULL;
}

static hpf_array *search(uintptr_t begin, uintptr_t end) {
    for (;; sched_yield()) {
        unsigned before = sequence;
        hpf_array *array = overlapping(begin, end);
        if (before % 2 == 0 && sequence == before)
            return array;
        if (changing) /* a signal interrupted this thread's own change */
            return NULL;
    }
}

hpf_array *hpf_array_find(const volatile void *address) {
    return HPF_PROCESSES && !HPF_IN_ARENA(address) ? NULL
                                                   : search((uintptr_t)address, (uintptr_t)address + 1);
}

/* No other object lies in the margin: it is half of the arena's gap, or the word before a block of the heap.
 */
hpf_array *hpf_array_near(const volatile void *pointer) {
    const size_t margin = HPF_PROCESSES ? 32 << 10 : sizeof(size_t);
    hpf_array *array = hpf_array_find(pointer);
    if (array || (HPF_PROCESSES && !HPF_IN_ARENA(pointer)))
        return array;
    array = search((uintptr_t)pointer, (uintptr_t)pointer + margin + 1);
    return array && (HPF_PROCESSES || array->allocated) ? array : NULL;
}

hpf_array *hpf_array_at(const void *address) {
    hpf_array *array = hpf_array_find(address);
    return array && array->address == address ? array : NULL;
}

hpf_array *hpf_stamp_find(hpf_stamp stamp) {
    hpf_array *array = stamp.address ? hpf_array_find(stamp.address) : NULL;
    return array && array->id == stamp.id ? array : NULL;
}

int hpf_distinct(const volatile void *one, const volatile void *other) {
    const hpf_array *arrays[2] = {hpf_array_near(one), hpf_array_near(other)};
    const volatile void *others[2] = {other, one};
    for (int i = 0; i < 2; i++)
        if (arrays[i] && (arrays[0] == arrays[1] ||
                          (uintptr_t)others[i] - (uintptr_t)arrays[i]->address <= arrays[i]->size))
            return 0;
    return arrays[0] || arrays[1];
}

int hpf_all_distinct(const char *const *rows, const volatile void *const *pointers, int count) {
    for (int k = 1; k < count; k++)
        for (int other = 0; other < k; other++) {
            const char relation = rows[k][other];
            if (relation != '.' && !(relation == '=' && pointers[k] == pointers[other]) &&
                !hpf_distinct(pointers[k], pointers[other]))
                return false;
        }
    return true;
}

int hpf_seem_distinct(const volatile void *one, const volatile void *other) {
    return hpf_distinct(one, other) || (one != other && !hpf_array_near(one) && !hpf_array_near(other));
}

static void set_entry(entry *to, uintptr_t begin, uintptr_t end, hpf_array *array) {
    atomic_store_explicit(&to->begin, begin, memory_order_release);
    atomic_store_explicit(&to->end, end, memory_order_release);
    atomic_store_explicit(&to->array, array, memory_order_release);
}

static void copy_entry(entry *to, const entry *from) { set_entry(to, from->begin, from->end, from->array); }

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

void hpf_array_register(hpf_array *array) {
    uintptr_t begin = (uintptr_t)array->address;
    uintptr_t end = begin + (HPF_PROCESSES ? array->size + 1 : array->bytes + (array->bytes == 0));
    for (hpf_array *stale; (stale = overlapping(begin, end));) {
        if (array->target == stale)
            hpf_array_attach(array, NULL);
        hpf_array_destroy(stale);
    }
    table *sorted = table_with_room();
    size_t place = count_below(sorted, begin);
    begin_change();
    for (size_t i = sorted->count++; i > place; i--)
        copy_entry(&sorted->entries[i], &sorted->entries[i - 1]);
    set_entry(&sorted->entries[place], begin, end, array);
    end_change();
    array->registered = true;
    TAILQ_INSERT_TAIL(&by_age, array, by_age);
}

void hpf_array_unregister(hpf_array *array) {
    if (!array->registered)
        return;
    table *sorted = ranges;
    size_t place = count_below(sorted, (uintptr_t)array->address);
    begin_change();
    for (size_t i = place, count = --sorted->count; i < count; i++)
        copy_entry(&sorted->entries[i], &sorted->entries[i + 1]);
    end_change();
    array->registered = false;
    TAILQ_REMOVE(&by_age, array, by_age);
}

hpf_array *hpf_array_next(const hpf_array *array) {
    return array ? TAILQ_NEXT(array, by_age) : TAILQ_FIRST(&by_age);
}

bool hpf_phrase_add_element(hpf_phrase *phrase, uintptr_t address) {
    const hpf_array *array = hpf_array_find((const void *)address);
    if (!array || address - (uintptr_t)array->address >= array->size)
        return false;
    hpf_index index[HPF_MAX_RANK];
    hpf_offset_split(array, address - (uintptr_t)array->address, index);
    hpf_say(phrase, "'%s", array->name);
    for (int dim = 0; dim < array->layout->rank; dim++)
        hpf_say(phrase, "[%td]", index[dim]);
    hpf_say(phrase, "'");
    return true;
}
