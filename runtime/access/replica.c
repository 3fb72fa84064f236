/* The cache of replicated lines. All processes miss together, and one collective fills the lines. Stores send
 * nothing: the owner makes them, and every process writes through to its cached line. */
#include "access/replica.h"
#include "access/access.h"
#include "transport/transport.h"
#include <string.h>

enum { LINES = 49152, EDITIONS = 1024, STAGE_SIZE = 1 << 20, SEVERAL_OWNERS = -1 };
_Static_assert(STAGE_SIZE >= HPF_FETCH_LINES * HPF_LINE_SIZE, "a fetch is staged whole");

/* An array's lines are valid while its version is this one. Stores that write through advance both. */
typedef struct {
    uint64_t version;
    hpf_source source;
    hpf_trail trail;
} edition;

static hpf_cache cache = {.capacity = LINES};
static edition editions[EDITIONS];
static hpf_hash edition_by_id;
static uint64_t last_stamp;
static hpf_hash advanced_by_id;
static char stage[STAGE_SIZE];

static edition *current_edition(const hpf_array *array) {
    edition *found = hpf_hash_find(&edition_by_id, array->id);
    return found && found->version == array->version ? found : NULL;
}

static hpf_line *find_line(const hpf_array *array, size_t offset) {
    const edition *current = current_edition(array);
    return current ? hpf_cache_find(&cache, &current->source, offset) : NULL;
}

/* Makes room for a fetch too. */
static edition *open_edition(const hpf_array *array) {
    if (hpf_cache_is_full(&cache) || edition_by_id.count == EDITIONS) {
        hpf_cache_clear(&cache);
        hpf_hash_clear(&edition_by_id);
    }
    edition *found = hpf_hash_find(&edition_by_id, array->id);
    if (found && found->version == array->version)
        return found;
    if (!found) {
        found = &editions[edition_by_id.count];
        hpf_hash_set(&edition_by_id, array->id, found);
    }
    *found = (edition){.version = array->version,
                       .source = {(uintptr_t)array->address / HPF_LINE_SIZE, ++last_stamp, array->size}};
    return found;
}

static int sole_owner(const hpf_array *array, size_t offset, size_t size) {
    const hpf_stretch stretch = hpf_share_locate(array, offset);
    return stretch.after >= size ? stretch.owner : SEVERAL_OWNERS;
}

/* Copies this process's bytes into an image that the processes are about to combine. */
static void contribute(const hpf_array *array, size_t offset, char *image, size_t size, int owner) {
    if (owner == SEVERAL_OWNERS)
        memset(image, 0, size);
    if (owner == SEVERAL_OWNERS || owner == hpf_process_rank())
        hpf_share_export(array, offset, image, size);
}

static void combine(char *image, size_t size, int owner) {
    if (owner == SEVERAL_OWNERS)
        hpf_all_or(image, size);
    else
        hpf_broadcast(image, size, owner);
}

static size_t line_size(const hpf_array *array, size_t start) {
    return hpf_least(HPF_LINE_SIZE, array->size - start);
}

static int fetch_owner(const hpf_array *array, const hpf_fetch *fetch) {
    int owner = SEVERAL_OWNERS;
    for (hpf_index k = 0; k < fetch->count; k++) {
        const size_t start = hpf_fetch_line(fetch, k);
        const int next = sole_owner(array, start, line_size(array, start));
        if (next == SEVERAL_OWNERS || (k > 0 && next != owner))
            return SEVERAL_OWNERS;
        owner = next;
    }
    return owner;
}

static void fill_lines(const hpf_array *array, size_t offset, size_t size) {
    /* They may lead to lines that make way, or take stores past lines that are about to be cached. */
    hpf_shortcuts_drop(hpf_accessor_of(0));
    edition *current = open_edition(array);
    const hpf_fetch fetch = hpf_cache_plan(&cache, &current->source, &current->trail, offset, size);
    const int owner = fetch_owner(array, &fetch);
    for (hpf_index k = 0; k < fetch.count; k++) {
        const size_t start = hpf_fetch_line(&fetch, k);
        contribute(array, start, stage + k * HPF_LINE_SIZE, line_size(array, start), owner);
    }
    combine(stage, (size_t)fetch.count * HPF_LINE_SIZE, owner);
    for (hpf_index k = 0; k < fetch.count; k++) {
        hpf_line *line = hpf_cache_take(&cache, &current->source, hpf_fetch_line(&fetch, k));
        memcpy(line->bytes, stage + k * HPF_LINE_SIZE, HPF_LINE_SIZE);
        line->stamp = current->source.stamp;
    }
}

hpf_reach hpf_replica_load(const hpf_array *array, size_t offset, size_t size) {
    hpf_line *line;
    while (!(line = find_line(array, offset)))
        fill_lines(array, offset, size);
    return hpf_reach_limit(hpf_line_reach(line->bytes, offset), offset, array->size - offset);
}

/* Processes differ in how many of their stores come this way, so only an array's first one counts. */
void hpf_replica_note_store(hpf_array *array) {
    if (hpf_hash_find(&advanced_by_id, array->id))
        return;
    hpf_hash_set(&advanced_by_id, array->id, array);
    edition *current = current_edition(array);
    array->version++;
    if (current)
        current->version = array->version;
}

hpf_reach hpf_replica_store(hpf_array *array, size_t offset, char **mirror) {
    static _Alignas(64) char nowhere[HPF_LINE_SIZE];
    hpf_replica_note_store(array);
    hpf_line *line = find_line(array, offset);
    const hpf_stretch stretch = hpf_share_locate(array, offset);
    hpf_reach reach = hpf_line_reach(line ? line->bytes : nowhere, offset);
    *mirror = reach.memory;
    if (stretch.owner == hpf_process_rank())
        reach = hpf_reach_limit(hpf_share_reach(array, stretch.position), reach.before, reach.after);
    return hpf_reach_limit(reach, stretch.before, stretch.after);
}

static void read_part(const hpf_array *array, size_t offset, char *image, size_t size, bool everywhere) {
    const int owner = sole_owner(array, offset, size), self = hpf_process_rank();
    contribute(array, offset, image, size, owner);
    if (everywhere || owner == SEVERAL_OWNERS)
        combine(image, size, owner);
    else if (owner != 0 && (self == 0 || self == owner))
        hpf_send_receive(HPF_CHANNEL_MERGE, self == 0 ? -1 : 0, image, size, self == 0 ? owner : -1, image,
                         size);
}

void hpf_replica_read(const hpf_array *array, size_t offset, char *to, size_t size, bool everywhere) {
    const bool wanted = everywhere || hpf_process_rank() == 0;
    for (size_t done = 0; done < size; done += STAGE_SIZE)
        read_part(array, offset + done, wanted ? to + done : stage, hpf_least(STAGE_SIZE, size - done),
                  everywhere);
}

void hpf_replica_invalidate(hpf_array *array) {
    array->version++;
    hpf_access_forget();
}

void hpf_replica_forget(void) { hpf_hash_clear(&advanced_by_id); }
