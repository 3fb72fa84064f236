/* Addresses that hold no memory: with processes on those of all arrays, with them off those of templates.
 *
 * All processes make the same calls in the same order, so the first fit is the same address on each. The
 * arena is mapped as far as it is in use and a little further, so most arrays cost no system call. */
#include "array/create.h"
#include <hpf/access.h>
#include <sys/mman.h>

enum {
    GAP = 64 << 10, /* before each array, and the unit of its room: a multiple of any page size */
    MAPPING_UNIT = 16 << 20,
    IDLE_LIMIT = 256 << 20 /* of mapped addresses past the last array */
};

/* The addresses that are free. The last hole reaches as far as the arena can grow. */
static hpf_intervals holes;
static size_t capacity;

hpf_bytes hpf_arena_begin, hpf_arena_size;

static void *map_nothing(void *address, size_t size, int flags) {
    return mmap(address, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
}

static _Noreturn void fail_to_reserve(const hpf_array *array, int error) {
    hpf_fail(&array->site, "cannot reserve %zu bytes of address space for '%s': %s", array->size, array->name,
             error == ENOMEM ? "every process needs addresses for the whole array; raise 'ulimit -v'"
                             : "other memory lies in the way");
}

static void map_up_to(uintptr_t end, const hpf_array *array) {
    const uintptr_t mapped_end = hpf_arena_begin + hpf_arena_size;
    if (end <= mapped_end)
        return;
    end = hpf_round_up(end, MAPPING_UNIT);
    void *result = map_nothing((void *)mapped_end, end - mapped_end, MAP_FIXED_NOREPLACE);
    bool no_room = result == MAP_FAILED && errno == ENOMEM;
    bool failures[2] = {result != (void *)mapped_end, no_room};
    hpf_all_or(failures, sizeof failures);
    if (failures[0])
        fail_to_reserve(array, failures[1] ? ENOMEM : EEXIST);
    hpf_arena_size = end - hpf_arena_begin;
}

/* The heap and Linux's other mappings grow into a vacant range from either end, so those ends stay free. */
void hpf_arena_start(void) {
    const hpf_range vacant = hpf_vacancy_find();
    const hpf_index margin = hpf_range_size(vacant) / 8, begin = vacant.begin + margin;
    capacity = hpf_least((size_t)(vacant.end - margin - begin), HPF_ARENA_SIZE);
    hpf_arena_begin = (uintptr_t)begin;
    hpf_intervals_add(&holes, (hpf_range){begin, begin + (hpf_index)capacity});
}

static void *take_first_fit(const hpf_array *array, size_t alignment) {
    for (size_t i = 0; i < holes.count; i++) {
        const hpf_range room = holes.items[i];
        uintptr_t begin = hpf_round_up((uintptr_t)room.begin + GAP, alignment), end = begin + array->reserved;
        if (end > begin && end + (i + 1 == holes.count) <= (uintptr_t)room.end) {
            map_up_to(end, array);
            hpf_intervals_remove(&holes, (hpf_range){(hpf_index)begin - GAP, (hpf_index)end});
            return (void *)begin;
        }
    }
    hpf_fail(&array->site, "no room for '%s': the mapped arrays and templates total more than %zu GiB",
             array->name, capacity >> 30);
}

/* Plain copies lie at these addresses. Were all arrays a multiple of GAP apart, those of the commonest sizes
 * would share the tags of some processors' caches, which makes a loop over two of them three times as slow.
 */
static size_t stagger_of(const hpf_array *array, size_t alignment) {
    enum { STAGGERS = 8 };
    return alignment > hpf_page_size() ? 0 : array->id % STAGGERS * hpf_page_size() % GAP;
}

void hpf_arena_reserve(hpf_array *array, size_t size, size_t alignment) {
    const size_t stagger = HPF_PROCESSES ? stagger_of(array, alignment) : 0;
    array->reserved = hpf_round_up(stagger + size + 1, GAP);
    array->address = HPF_PROCESSES
                         ? (char *)take_first_fit(array, alignment > GAP ? alignment : GAP) + stagger
                         : map_nothing(NULL, array->reserved, 0);
    array->reserved -= stagger;
    if (array->address == MAP_FAILED)
        fail_to_reserve(array, errno);
    hpf_array_register(array);
}

static void give_back(hpf_range freed) {
    hpf_intervals_add(&holes, freed);
    uintptr_t needed = hpf_round_up((uintptr_t)holes.items[holes.count - 1].begin, MAPPING_UNIT);
    const uintptr_t mapped_end = hpf_arena_begin + hpf_arena_size;
    if (mapped_end > needed + IDLE_LIMIT) {
        hpf_arena_size = needed - hpf_arena_begin;
        munmap((void *)needed, mapped_end - needed);
    }
}

void hpf_arena_release(hpf_array *array) {
    const hpf_index begin = (hpf_index)array->address;
    if (HPF_PROCESSES)
        give_back((hpf_range){begin / GAP * GAP - GAP, begin + (hpf_index)array->reserved});
    else
        munmap(array->address, array->reserved);
}

void hpf_arena_discard(const hpf_array *array, size_t offset, size_t size) {
    if (map_nothing(array->address + offset, size, MAP_FIXED) == MAP_FAILED)
        hpf_fail_alone(&array->site, "cannot discard a copy of '%s': %s", array->name, strerror(errno));
}
