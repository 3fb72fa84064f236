/* Keeping the ranges of plain memory that each thread stored, and sharing their bytes. An object's address
 * differs between processes, so ranges travel as offsets from their root. */
#include "access/accessor.h"
#include "array/copy.h"

__thread hpf_note *hpf_thread_notes;

enum { NOTES_IN_CACHE_LINE = 64 / sizeof(hpf_note) };

static const hpf_nest *noted_nest; /* null if there is nothing to share */
static size_t stride;              /* between threads in these two, which keeps them off each other's lines */
static hpf_note *latest;
static hpf_ranges *earlier; /* in both, a thread's replicas come after its roots */

static bool is_shared(const hpf_root *root) {
    return root->hpf_pointer && !(root->hpf_flags & (HPF_OPAQUE | HPF_SCATTER)) &&
           !HPF_IN_ARENA(root->hpf_pointer);
}

static size_t list_count(void) { return stride * (size_t)hpf_thread_count(); }

void hpf_notes_begin(const hpf_nest *nest) {
    if (!HPF_PROCESSES || hpf_process_count() == 1)
        return;
    bool shares = hpf_copied_in_count() > 0;
    for (int root = 0; root < nest->hpf_root_count; root++)
        shares |= is_shared(&nest->hpf_roots[root]);
    if (!shares)
        return;
    noted_nest = nest;
    stride = (size_t)nest->hpf_root_count + 1 + NOTES_IN_CACHE_LINE;
    latest = hpf_new(list_count(), sizeof *latest);
    earlier = hpf_new(list_count(), sizeof *earlier);
}

void hpf_notes_attach(int thread) { hpf_thread_notes = noted_nest ? latest + (size_t)thread * stride : NULL; }

/* A full list is united, so that its size follows the bytes stored and not the number of stores. */
static void keep(hpf_ranges *list, hpf_note note) {
    if (note.hpf_begin == note.hpf_end)
        return;
    if (list->count == list->capacity) {
        hpf_ranges_unite(list);
        HPF_RESERVE(list, 2 * list->count + 1);
    }
    HPF_PUSH(list, (hpf_range){(hpf_index)note.hpf_begin, (hpf_index)note.hpf_end});
}

static void add_note(hpf_note *open, uintptr_t address, size_t size) {
    const uintptr_t end = address + size;
    if (address <= open->hpf_end && end >= open->hpf_begin) {
        *open = (hpf_note){hpf_least(open->hpf_begin, address), end > open->hpf_end ? end : open->hpf_end};
    } else {
        keep(&earlier[open - latest], *open);
        *open = (hpf_note){address, end};
    }
}

void hpf_notes_add(int root, uintptr_t address, size_t size) {
    if (is_shared(&noted_nest->hpf_roots[root]))
        add_note(&hpf_thread_notes[root], address, size);
}

void hpf_notes_add_to_replica(uintptr_t address, size_t size) {
    if (noted_nest)
        add_note(&latest[(size_t)hpf_thread_number() * stride + (size_t)noted_nest->hpf_root_count], address,
                 size);
}

static uintptr_t root_address(int root) {
    return root < noted_nest->hpf_root_count ? (uintptr_t)noted_nest->hpf_roots[root].hpf_pointer : 0;
}

/* Moves bytes from the list's notes to the log, until it reaches its quota. Returns whether any are left. */
static bool pack(hpf_ranges *list, int root, hpf_log *log) {
    const size_t quota = hpf_log_quota();
    while (list->count > 0 && log->buffer.count < quota) {
        hpf_range *note = &list->items[list->count - 1];
        const size_t size = hpf_least((size_t)hpf_range_size(*note), quota);
        hpf_log_append(log, root, note->begin - root_address(root), (const void *)note->begin, size);
        note->begin += (hpf_index)size;
        list->count -= hpf_range_is_empty(*note);
    }
    return list->count > 0;
}

/* A process also applies its own records, so that all agree even on bytes that several have stored. */
static void share(void) {
    HPF_AUTO hpf_log log = {0};
    size_t next = 0;
    for (bool more = true; more; log.buffer.count = 0) {
        while (next < list_count() && !pack(&earlier[next], (int)(next % stride), &log))
            next++;
        more = hpf_log_gather(&log, next < list_count());
        for (const hpf_log_entry *record = NULL; (record = hpf_log_next(&log.buffer, record));)
            memcpy((void *)(root_address(record->tag) + record->place), record->bytes, record->size);
    }
}

void hpf_notes_end(void) {
    if (!noted_nest)
        return;
    for (size_t i = 0; i < list_count(); i++) {
        keep(&earlier[i], latest[i]);
        hpf_ranges_unite(&earlier[i]);
    }
    share();
    for (size_t i = 0; i < list_count(); i++)
        HPF_FREE(&earlier[i]);
    free(earlier);
    free(latest);
    noted_nest = NULL;
}
