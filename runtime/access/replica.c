/* The cache of replicated lines. All processes miss together, and one collective fills the lines. Stores send
 * nothing: the owner makes them, and every process writes through to its cached line. */
#include "access/accessor.h"
#include "array/acquire.h"

enum { LINES = 49152 };

/* An array's lines are valid while its version is this one. Stores that write through advance both. */
typedef struct hpf_edition {
    uint64_t version;
    hpf_line_source source;
    hpf_trail trail;
} edition;

static hpf_cache cache = {.capacity = LINES};
static uint64_t last_stamp;

static edition *current_edition(const hpf_array *array) {
    return array->edition && array->edition->version == array->version ? array->edition : NULL;
}

static hpf_line *find_line(const edition *current, size_t offset) {
    return current ? hpf_cache_find(&cache, &current->source, offset) : NULL;
}

/* Makes room for a fetch too. */
static edition *open_edition(hpf_array *array) {
    if (hpf_cache_is_full(&cache))
        hpf_cache_clear(&cache);
    if (!current_edition(array)) {
        array->edition = hpf_resize(array->edition, 1, sizeof(edition));
        *array->edition =
            (edition){.version = array->version,
                      .source = {(uintptr_t)array->address / HPF_LINE_SIZE, ++last_stamp, array->size}};
    }
    return array->edition;
}

static void fill_lines(hpf_array *array, size_t offset, size_t size) {
    /* They may lead to lines that make way, or take stores past lines that are about to be cached. */
    hpf_shortcuts_drop(hpf_accessor_of(0));
    edition *current = open_edition(array);
    const hpf_fetch fetch = hpf_cache_plan(&cache, &current->source, &current->trail, offset, size);
    static char stage[HPF_FETCH_LINES * HPF_LINE_SIZE];
    size_t starts[HPF_FETCH_LINES];
    for (hpf_index k = 0; k < fetch.count; k++)
        starts[k] = hpf_fetch_line(&fetch, k);
    hpf_shares_gather(array, starts, (size_t)fetch.count, HPF_LINE_SIZE, stage, true);
    for (hpf_index k = 0; k < fetch.count; k++) {
        hpf_line *line = hpf_cache_take(&cache, &current->source, starts[k]);
        memcpy(line->bytes, stage + k * HPF_LINE_SIZE, HPF_LINE_SIZE);
        line->stamp = current->source.stamp;
    }
}

hpf_reach hpf_replica_load(hpf_array *array, size_t offset, size_t size) {
    hpf_line *line;
    while (!(line = find_line(current_edition(array), offset)))
        fill_lines(array, offset, size);
    return hpf_reach_limit(hpf_line_reach(line->bytes, offset), offset, array->size - offset);
}

/* The lines miss a store to a plain copy, but writing that back makes them stale. */
hpf_reach hpf_replica_store(hpf_array *array, size_t offset, char **mirror) {
    static _Alignas(64) char nowhere[HPF_LINE_SIZE];
    edition *current = current_edition(array);
    hpf_reach reach;
    const bool is_in_copy = hpf_acquire_byte(array, offset, true, &reach);
    if (current)
        current->version = array->version;
    *mirror = reach.memory;
    if (is_in_copy)
        return reach;
    hpf_line *line = find_line(current, offset);
    const hpf_stretch stretch = hpf_share_locate(array, offset);
    reach = hpf_line_reach(line ? line->bytes : nowhere, offset);
    *mirror = reach.memory;
    if (stretch.owner == hpf_process_rank())
        reach = hpf_reach_limit(hpf_share_reach(array, stretch.position), reach.before, reach.after);
    return hpf_reach_limit(reach, stretch.before, stretch.after);
}
