/* Finding a thread's accessor and an address's array, and keeping the shortcuts. */
#include "access/accessor.h"
#include "access/access.h"

enum { REMOTE_LINES = 16384 };

static hpf_shortcuts no_shortcuts;
__thread const hpf_shortcuts *hpf_thread_shortcuts = &no_shortcuts;

static hpf_accessor *team;
static __thread hpf_accessor *attached;

hpf_accessor *hpf_accessor_of(int thread) {
    if (!team) {
        team = hpf_new((size_t)hpf_thread_count(), sizeof *team);
        for (int t = 0; t < hpf_thread_count(); t++)
            team[t].remote.capacity = REMOTE_LINES;
    }
    return &team[thread];
}

hpf_accessor *hpf_accessor_for(uintptr_t address) {
    if (attached)
        return attached;
    if (!hpf_in_step()) {
        const hpf_array *array = hpf_array_find((const void *)address);
        hpf_fail(array ? &array->site : NULL,
                 "a thread that the program started uses the mapped array '%s'; with processes on, "
                 "only sequential code and parallel loops may",
                 array ? array->name : "?");
    }
    hpf_accessor *accessor = hpf_accessor_of(0);
    hpf_thread_shortcuts = &accessor->shortcuts;
    return accessor;
}

void hpf_accessor_attach(hpf_accessor *accessor) {
    attached = accessor;
    accessor->in_loop = true;
    hpf_thread_shortcuts = &accessor->shortcuts;
}

static void forget(hpf_accessor *accessor) {
    hpf_shortcuts_drop(accessor);
    accessor->recent_count = 0;
}

void hpf_accessor_detach(void) {
    forget(attached);
    attached->in_loop = false;
    attached = NULL;
    hpf_thread_shortcuts = &no_shortcuts;
}

void hpf_access_drop_shortcuts(void) {
    if (team)
        forget(&team[0]);
}

static const hpf_array *nearest_to(uintptr_t address) {
    const hpf_array *nearest = NULL;
    size_t least = SIZE_MAX;
    HPF_LOCK_ARRAYS(error);
    HPF_EACH_ARRAY(array) {
        const uintptr_t begin = (uintptr_t)array->address;
        const size_t distance =
            address < begin ? begin - address : address - begin - hpf_least(address - begin, array->size);
        if (!array->is_template && distance < least) {
            nearest = array;
            least = distance;
        }
    }
    return nearest;
}

static _Noreturn void fail_outside(uintptr_t address, size_t size) {
    const hpf_array *array = nearest_to(address);
    if (!array)
        hpf_fail(NULL, "an access of %zu bytes is in a mapped array that no longer exists", size);
    hpf_fail(&array->site,
             "an access of %zu bytes is out of bounds, or in a mapped array that no longer exists; it is at "
             "byte %td of the nearest one, '%s', which has %zu bytes",
             size, (ptrdiff_t)(address - (uintptr_t)array->address), array->name, array->size);
}

static hpf_recent *look_up(hpf_accessor *accessor, uintptr_t address, size_t size) {
    const size_t count = hpf_least(accessor->recent_count, HPF_RECENT_COUNT);
    for (size_t i = 0; i < count; i++)
        if (address - accessor->recent[i].address < accessor->recent[i].size)
            return &accessor->recent[i];
    hpf_array *array = hpf_array_find((const void *)address);
    if (!array || array->is_template)
        fail_outside(address, size);
    hpf_recent *recent = &accessor->recent[accessor->recent_count++ % HPF_RECENT_COUNT];
    *recent = (hpf_recent){.address = (uintptr_t)array->address, .size = array->size, .array = array};
    return recent;
}

hpf_recent *hpf_accessor_find(hpf_accessor *accessor, uintptr_t address, size_t size) {
    hpf_recent *recent = look_up(accessor, address, size);
    if (size > recent->size - (address - recent->address))
        fail_outside(address, size);
    return recent;
}

void hpf_shortcut_add(hpf_accessor *accessor, hpf_shortcut slots[], uintptr_t address, hpf_reach reach,
                      const char *mirror) {
    hpf_shortcut *slot = &slots[hpf_shortcut_slot(address)];
    if (slot->hpf_end == 0)
        accessor->filled[accessor->filled_count++] = slot;
    *slot = (hpf_shortcut){address - reach.before, address + reach.after, (uintptr_t)reach.memory - address,
                           (uintptr_t)mirror - address};
}

void hpf_shortcuts_drop(hpf_accessor *accessor) {
    while (accessor->filled_count > 0)
        accessor->filled[--accessor->filled_count]->hpf_end = 0;
}
