/* Lines of other processes' shares. A line remembers which of its bytes the thread has stored: only those go
 * to the owner, since other threads may be storing the rest, and a later fetch leaves them alone. */
#include "access/accessor.h"

/* A key is the owner, above the line number of the array's address plus the position in the share. */
enum { OWNER_SHIFT = HPF_ADDRESS_BITS - HPF_GRAIN_BITS, MESSAGE_SIZE = 256 << 10 };

static int owner_of(const hpf_line *line) { return (int)(line->key >> OWNER_SHIFT); }

static uint64_t place_of(const hpf_line *line) {
    return line->key % ((uint64_t)1 << OWNER_SHIFT) * HPF_LINE_SIZE;
}

/* Its size is not set. */
static hpf_line_source source_of(const hpf_array *array, int owner) {
    if (!hpf_service_is_on())
        hpf_fail_alone(&array->site,
                       "internal error: a loop that was planned to need no requests uses an element of '%s' "
                       "on process %d",
                       array->name, owner);
    return (hpf_line_source){
        .first_key = (uint64_t)owner << OWNER_SHIFT | (uintptr_t)array->address / HPF_LINE_SIZE, .stamp = 1};
}

/* The first byte from `byte` on that has, or has not, been stored; or the line's size. */
static size_t next_byte(const hpf_line *line, size_t byte, bool stored) {
    for (; byte < HPF_LINE_SIZE; byte += 64 - byte % 64) {
        const uint64_t word = line->stored[byte / 64], bits = (stored ? word : ~word) >> byte % 64;
        if (bits)
            return byte + (size_t)__builtin_ctzll(bits);
    }
    return HPF_LINE_SIZE;
}

/* The first stretch of such bytes from `byte` on. */
static hpf_range next_bytes(const hpf_line *line, hpf_index byte, bool stored) {
    const size_t begin = next_byte(line, (size_t)byte, stored);
    return (hpf_range){(hpf_index)begin, (hpf_index)next_byte(line, begin, !stored)};
}

static void mark_stored(hpf_line *line, size_t byte, size_t size) {
    for (size_t part; size > 0; byte += part, size -= part) {
        part = hpf_least(size, 64 - byte % 64);
        line->stored[byte / 64] |= UINT64_MAX >> (64 - part) << byte % 64;
    }
}

static void fill_line(hpf_line *line, const char *fetched) {
    for (hpf_range part = {0, 0}; (part = next_bytes(line, part.end, false)).begin < HPF_LINE_SIZE;)
        memcpy(line->bytes + part.begin, fetched + part.begin, (size_t)(part.end - part.begin));
}

static void make_room(hpf_accessor *accessor) {
    if (hpf_cache_is_full(&accessor->remote))
        hpf_remote_flush(accessor);
}

static void fetch_lines(hpf_accessor *accessor, hpf_recent *recent, hpf_line_source source,
                        hpf_stretch stretch, size_t size) {
    make_room(accessor);
    source.size = hpf_share_size(recent->array, stretch.owner);
    const hpf_fetch fetch =
        hpf_cache_plan(&accessor->remote, &source, &recent->trail, stretch.position, size);
    const char *fetched = hpf_service_fetch(stretch.owner, recent->array, &fetch);
    for (hpf_index k = 0; k < fetch.count; k++) {
        hpf_line *line = hpf_cache_take(&accessor->remote, &source, hpf_fetch_line(&fetch, k));
        fill_line(line, fetched + k * HPF_LINE_SIZE);
        line->stamp = source.stamp;
    }
}

hpf_reach hpf_remote_load(hpf_accessor *accessor, hpf_recent *recent, hpf_stretch stretch, size_t size) {
    const hpf_line_source source = source_of(recent->array, stretch.owner);
    hpf_line *line;
    while (!(line = hpf_cache_find(&accessor->remote, &source, stretch.position)))
        fetch_lines(accessor, recent, source, stretch, hpf_least(size, stretch.after));
    return hpf_reach_limit(hpf_line_reach(line->bytes, stretch.position), stretch.before, stretch.after);
}

size_t hpf_remote_store(hpf_accessor *accessor, const hpf_array *array, hpf_stretch stretch, const char *from,
                        size_t size) {
    const hpf_line_source source = source_of(array, stretch.owner);
    make_room(accessor);
    hpf_line *line = hpf_cache_take(&accessor->remote, &source, stretch.position);
    const hpf_reach reach = hpf_line_reach(line->bytes, stretch.position);
    size = hpf_least(size, hpf_least(reach.after, stretch.after));
    memcpy(reach.memory, from, size);
    mark_stored(line, reach.before, size);
    return size;
}

/* The entries are lines, in order of their keys. */
static void send_stores(const hpf_hash_entry lines[], size_t count) {
    HPF_AUTO hpf_log stores = {0};
    for (size_t i = 0; i < count; i++) {
        const hpf_line *line = lines[i].value;
        for (hpf_range part = {0, 0}; (part = next_bytes(line, part.end, true)).begin < HPF_LINE_SIZE;)
            hpf_log_append(&stores, 0, place_of(line) + (uint64_t)part.begin, line->bytes + part.begin,
                           (size_t)(part.end - part.begin));
        if (i + 1 == count || owner_of(lines[i + 1].value) != owner_of(line) ||
            stores.buffer.count > MESSAGE_SIZE) {
            hpf_service_store(owner_of(line), &stores);
            stores.buffer.count = 0;
        }
    }
    hpf_service_wait();
}

void hpf_remote_flush(hpf_accessor *accessor) {
    hpf_cache *cache = &accessor->remote;
    if (cache->count == 0)
        return;
    HPF_KEEP_ERRNO;
    HPF_AUTO HPF_VECTOR(hpf_hash_entry) changed = {0};
    for (hpf_line *line = cache->lines; line < cache->lines + cache->count; line++)
        if (next_byte(line, 0, true) < HPF_LINE_SIZE)
            HPF_PUSH(&changed, (hpf_hash_entry){line->key, line});
    HPF_SORT(&changed);
    send_stores(changed.items, changed.count);
    hpf_cache_clear(cache);
    hpf_shortcuts_drop(accessor);
}
