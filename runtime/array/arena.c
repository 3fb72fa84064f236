/* Addresses that hold no memory: with processes on those of all arrays, with them off those of templates.
 *
 * All processes make the same calls in the same order, so the first fit is the same address on each. The
 * arena is mapped as far as it is in use and a little further, so most arrays cost no system call. */
#include "array/record.h"
#include "array/vacancy.h"
#include "transport/transport.h"
#include <errno.h>
#include <hpf/access.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    GAP = 64 << 10, /* before each array, and the unit of its room: a multiple of any page size */
    MAPPING_UNIT = 16 << 20,
    IDLE_LIMIT = 256 << 20 /* of mapped addresses past the last array */
};

typedef struct {
    uintptr_t begin, end;
} hole;

/* Sorted, and never adjacent. The last one reaches as far as the arena can grow. */
static hole *holes;
static size_t hole_count, hole_capacity;
static size_t capacity;

hpf_bytes hpf_arena_begin, hpf_arena_size;

static void *pointer_to(uintptr_t address) { return (void *)address; }

static void *map_nothing(void *address, size_t size, int flags) {
    return mmap(address, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
}

static _Noreturn void fail_to_reserve(const hpf_record *record, int error) {
    hpf_fail(&record->array.site, "cannot reserve %zu bytes of address space for '%s': %s",
             record->array.size, record->array.name,
             error == ENOMEM ? "every process needs addresses for the whole array; raise 'ulimit -v'"
                             : "other memory lies in the way");
}

static void map_up_to(uintptr_t end, const hpf_record *record) {
    const uintptr_t mapped_end = hpf_arena_begin + hpf_arena_size;
    if (end <= mapped_end)
        return;
    end = hpf_round_up(end, MAPPING_UNIT);
    void *result = map_nothing(pointer_to(mapped_end), end - mapped_end, MAP_FIXED_NOREPLACE);
    bool no_room = result == MAP_FAILED && errno == ENOMEM;
    bool failures[2] = {result != pointer_to(mapped_end), no_room};
    hpf_all_or(failures, sizeof failures);
    if (failures[0])
        fail_to_reserve(record, failures[1] ? ENOMEM : EEXIST);
    hpf_arena_size = end - hpf_arena_begin;
}

/* Puts the ranges that are not empty in the place of `removed` holes. */
static void replace_holes(size_t place, size_t removed, hole one, hole other) {
    size_t added = (size_t)(one.begin < one.end) + (other.begin < other.end);
    if (hole_count + added > hole_capacity) {
        hole_capacity = 2 * hole_capacity + 16;
        holes = hpf_resize(holes, hole_capacity, sizeof *holes);
    }
    memmove(holes + place + added, holes + place + removed, (hole_count - place - removed) * sizeof *holes);
    hole_count += added - removed;
    if (one.begin < one.end)
        holes[place++] = one;
    if (other.begin < other.end)
        holes[place] = other;
}

/* The heap and Linux's other mappings grow into a vacant range from either end, so those ends stay free. */
void hpf_arena_start(void) {
    const hpf_vacancy vacant = hpf_vacancy_find();
    const size_t margin = vacant.size / 8, room = vacant.size - 2 * margin;
    capacity = room < HPF_ARENA_SIZE ? room : HPF_ARENA_SIZE;
    hpf_arena_begin = vacant.begin + margin;
    replace_holes(0, 0, (hole){hpf_arena_begin, hpf_arena_begin + capacity}, (hole){0});
}

static void *take_first_fit(const hpf_record *record, size_t alignment) {
    for (size_t i = 0; i < hole_count; i++) {
        hole room = holes[i];
        uintptr_t begin = hpf_round_up(room.begin + GAP, alignment), end = begin + record->reserved;
        if (end > begin && end + (i + 1 == hole_count) <= room.end) {
            map_up_to(end, record);
            replace_holes(i, 1, (hole){room.begin, begin - GAP}, (hole){end, room.end});
            return pointer_to(begin);
        }
    }
    hpf_fail(&record->array.site, "no room for '%s': the mapped arrays and templates total more than %zu GiB",
             record->array.name, capacity >> 30);
}

/* Plain copies lie at these addresses. Were all arrays a multiple of GAP apart, those of the commonest sizes
 * would share the tags of some processors' caches, which makes a loop over two of them three times as slow.
 */
static size_t stagger_of(const hpf_record *record, size_t alignment) {
    enum { STAGGERS = 8 };
    return alignment > hpf_page_size() ? 0 : record->array.id % STAGGERS * hpf_page_size() % GAP;
}

void hpf_arena_reserve(hpf_record *record, size_t size, size_t alignment) {
    const size_t stagger = HPF_PROCESSES ? stagger_of(record, alignment) : 0;
    record->reserved = hpf_round_up(stagger + size + 1, GAP);
    record->array.address = HPF_PROCESSES
                                ? (char *)take_first_fit(record, alignment > GAP ? alignment : GAP) + stagger
                                : map_nothing(NULL, record->reserved, 0);
    record->reserved -= stagger;
    if (record->array.address == MAP_FAILED)
        fail_to_reserve(record, errno);
    hpf_record_register(record);
}

static void give_back(hole freed) {
    size_t place = 0, removed = 0;
    while (holes[place].end < freed.begin)
        place++;
    if (holes[place].end == freed.begin)
        freed.begin = holes[place + removed++].begin;
    if (holes[place + removed].begin == freed.end)
        freed.end = holes[place + removed++].end;
    replace_holes(place, removed, freed, (hole){0});
    uintptr_t needed = hpf_round_up(holes[hole_count - 1].begin, MAPPING_UNIT);
    const uintptr_t mapped_end = hpf_arena_begin + hpf_arena_size;
    if (mapped_end > needed + IDLE_LIMIT) {
        hpf_arena_size = needed - hpf_arena_begin;
        munmap(pointer_to(needed), mapped_end - needed);
    }
}

void hpf_arena_release(hpf_record *record) {
    uintptr_t begin = (uintptr_t)record->array.address;
    if (HPF_PROCESSES)
        give_back((hole){begin / GAP * GAP - GAP, begin + record->reserved});
    else
        munmap(record->array.address, record->reserved);
}

void hpf_arena_discard(const hpf_array *array, size_t offset, size_t size) {
    if (map_nothing(array->address + offset, size, MAP_FIXED) == MAP_FAILED)
        hpf_fail_alone(&array->site, "cannot discard a copy of '%s': %s", array->name, strerror(errno));
}
