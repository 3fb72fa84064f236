/* Temporaries hold the bytes that a callee may touch, and give back those that it has changed. */
#include "access/access.h"
#include "access/accessor.h"
#include "array/copy.h"

typedef struct {
    char *address;
    size_t size;
    char *memory;         /* in the section, in a kept copy, or in `temporary` */
    hpf_buffer temporary; /* stays for the next argument in this place */
    char *original;       /* what the temporary held at first, or null while it is read-only */
    bool is_temporary;
    char **watched; /* if set, this is no argument, but a pointer that the callee may aim at one */
} argument;

enum { KEPT_COUNT = 4 };

/* The open arguments are the first `count`. Kept copies are the latest read-only ones of unchanging arrays.
 */
typedef struct {
    HPF_VECTOR(argument) arguments;
    int count;
    argument kept[KEPT_COUNT];
} thread_arguments;

static __thread thread_arguments *own;

static thread_arguments *own_arguments(void) { return own ? own : (own = hpf_new(1, sizeof *own)); }

static argument *open_argument(char *address, size_t size) {
    const int number = own_arguments()->count++;
    argument *opened = HPF_COVER(&own->arguments, own->count) + number;
    *opened = (argument){.address = address, .size = size, .temporary = opened->temporary};
    return opened;
}

static bool covers(const argument *given, const char *address, size_t size) {
    return address >= given->address && address + size <= given->address + given->size;
}

static void require_room(const argument *given) {
    const hpf_index size = (hpf_index)given->size;
    if (size <= HPF_COPY_POOL || size <= hpf_copy_own_budget() / hpf_thread_count())
        return;
    const hpf_array *array = hpf_array_find(given->address);
    hpf_fail_alone(
        &array->site,
        "a function in a parallel loop needs a copy of '%s' (%td MiB) in every thread, but copies may "
        "take %td MiB; raise HPF_COPY_LIMIT, or compile the function with hpfcc",
        array->name, size >> 20, hpf_copy_own_budget() >> 20);
}

static void fill(argument *given) {
    require_room(given);
    given->memory = hpf_buffer_like(&given->temporary, (uintptr_t)given->address, given->size);
    given->is_temporary = true;
    hpf_range_read(given->memory, given->address, given->size);
}

/* Arguments that name the same bytes must get the same memory. */
static char *give_temporary(char *address, size_t size, int flags) {
    argument *given = NULL;
    for (int k = 0; k < own_arguments()->count; k++)
        if (own->arguments.items[k].is_temporary && covers(&own->arguments.items[k], address, size))
            given = &own->arguments.items[k];
    if (!given)
        fill(given = open_argument(address, size));
    if (!(flags & HPF_READ_ONLY) && !given->original)
        given->original = memcpy(hpf_resize(NULL, given->size, 1), given->memory, given->size);
    return given->memory + (address - given->address);
}

static bool is_in_use(const argument *kept) {
    for (int k = 0; k < own->count; k++)
        if (own->arguments.items[k].size > 0 &&
            covers(kept, own->arguments.items[k].address, own->arguments.items[k].size))
            return true;
    return false;
}

/* The copy that has these bytes, or has now been given them; null if all are in use. A copy that has just
 * served again is the last to make way. */
static char *find_kept(char *address, size_t size) {
    argument *kept = own_arguments()->kept;
    int found = 0;
    while (found < KEPT_COUNT && !covers(&kept[found], address, size))
        found++;
    if (found == KEPT_COUNT) {
        if (is_in_use(&kept[--found]))
            return NULL;
        kept[found].address = address;
        kept[found].size = size;
        fill(&kept[found]);
    }
    const argument used = kept[found];
    memmove(kept + 1, kept, (size_t)found * sizeof *kept);
    kept[0] = used;
    return used.memory + (address - used.address);
}

/* The section's memory for these bytes, if it has them all side by side. */
static char *find_owned(const hpf_array *array, size_t offset, size_t size) {
    const hpf_stretch stretch = hpf_share_locate(array, offset);
    if (array->copied_in > 0 || stretch.owner != hpf_process_rank() || stretch.after < size)
        return NULL;
    const hpf_reach reach = hpf_share_reach(array, stretch.position);
    return reach.after < size ? NULL : reach.memory;
}

static char *give_range(hpf_accessor *accessor, const hpf_array *array, size_t start, size_t size,
                        int flags) {
    char *address = array->address + start, *memory = find_owned(array, start, size);
    if (memory && !(flags & HPF_READ_ONLY))
        accessor->written |= hpf_array_bit(array);
    if (!memory && flags & HPF_UNCHANGING)
        memory = find_kept(address, size);
    return memory ? (open_argument(address, size)->memory = memory) : give_temporary(address, size, flags);
}

void *hpf_temporary_copy_in(char *address, const hpf_known *callee, int parameter, size_t footprint,
                            int flags) {
    hpf_accessor *accessor = hpf_accessor_for((uintptr_t)address);
    const hpf_array *array = hpf_accessor_find(accessor, (uintptr_t)address, 0)->array;
    const size_t offset = (size_t)(address - array->address);
    size_t start = footprint ? offset : 0;
    hpf_index low, high;
    if (hpf_summary_reaches(callee, parameter, &low, &high)) {
        start = offset - hpf_least(offset, (size_t)-low);
        footprint = offset - start + (size_t)high;
    }
    const size_t size = hpf_least(footprint ? footprint : array->size, array->size - start);
    /* Stores to a whole copy go through a temporary, so that the other processes learn of them. */
    if ((array->copied_in > 0 && flags & HPF_READ_ONLY) || size == 0)
        return address;
    HPF_KEEP_ERRNO;
    char *memory = give_range(accessor, array, start, size, flags);
    return memory + (offset - start);
}

void *hpf_copy_in_origin(const volatile void *address) {
    void *origin = (void *)address;
    for (int k = 0; k < hpf_temporary_count(); k++) {
        const argument *given = &own->arguments.items[k];
        const size_t offset = (uintptr_t)address - (uintptr_t)given->memory;
        if (offset < given->size)
            return given->address + offset;
        if (offset == given->size && given->size > 0)
            origin = given->address + offset;
    }
    return origin;
}

void hpf_copy_in_watch(volatile void *pointer) {
    if (!hpf_in_step())
        open_argument(NULL, 0)->watched = (char **)pointer;
}

int hpf_temporary_count(void) { return own ? own->count : 0; }

void hpf_temporaries_return(int kept) {
    HPF_KEEP_ERRNO;
    for (int k = kept; k < hpf_temporary_count(); k++)
        if (own->arguments.items[k].watched)
            *own->arguments.items[k].watched = hpf_copy_in_origin(*own->arguments.items[k].watched);
    for (; hpf_temporary_count() > kept; own->count--) {
        argument *closed = &own->arguments.items[own->count - 1];
        if (closed->original) /* other iterations may be storing the other bytes */
            hpf_store_changes(HPF_DIRECT, closed->address, closed->original, closed->memory, closed->size);
        free(closed->original);
    }
}

void hpf_temporaries_drop(void) {
    if (!own)
        return;
    HPF_EACH(each, &own->arguments)
        HPF_FREE(&each->temporary);
    for (int k = 0; k < KEPT_COUNT; k++)
        HPF_FREE(&own->kept[k].temporary);
    HPF_FREE(&own->arguments);
    free(own);
    own = NULL;
}
