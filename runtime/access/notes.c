/* Keeping the ranges of plain memory that each thread stored, and sharing their bytes. An object's address
 * differs between processes, so ranges travel as offsets from their root. */
#include "access/notes.h"
#include "access/log.h"
#include "access/share.h"
#include "process/process.h"
#include "transport/transport.h"
#include <errno.h>
#include <hpf/access.h>
#include <stdlib.h>
#include <string.h>

__thread hpf_note *hpf_thread_notes;

/* The notes of one thread and root before the latest. */
typedef struct {
    hpf_note *items;
    size_t count, capacity;
} note_list;

enum { NOTES_IN_CACHE_LINE = 64 / sizeof(hpf_note) };

static const hpf_nest *noted_nest; /* null if there is nothing to share */
static size_t stride;              /* between threads in these two, which keeps them off each other's lines */
static hpf_note *latest;
static note_list *earlier; /* in both, a thread's replicas come after its roots */
static int replica_count;

void hpf_notes_count_replicas(int change) { replica_count += change; }

static bool is_shared(const hpf_root *root) {
    return root->hpf_pointer && !(root->hpf_flags & (HPF_OPAQUE | HPF_SCATTER)) &&
           !HPF_IN_ARENA(root->hpf_pointer);
}

static size_t list_count(void) { return stride * (size_t)hpf_thread_count(); }

void hpf_notes_begin(const hpf_nest *nest) {
    if (!HPF_PROCESSES || hpf_process_count() == 1)
        return;
    bool shares = replica_count > 0;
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

static int compare_notes(const void *one, const void *other) {
    const hpf_note *a = one, *b = other;
    return (a->hpf_begin > b->hpf_begin) - (a->hpf_begin < b->hpf_begin);
}

/* Widens `note` to take in `other`, if they touch. */
static bool absorb(hpf_note *note, hpf_note other) {
    if (other.hpf_begin > note->hpf_end || other.hpf_end < note->hpf_begin)
        return false;
    note->hpf_begin = hpf_least(note->hpf_begin, other.hpf_begin);
    note->hpf_end = other.hpf_end > note->hpf_end ? other.hpf_end : note->hpf_end;
    return true;
}

/* Merges notes that touch, so that a list's size follows the bytes stored and not the number of stores. */
static void compact(note_list *list) {
    for (size_t i = 1; i < list->count; i++)
        if (list->items[i].hpf_begin < list->items[i - 1].hpf_begin) {
            const int kept_errno = errno;
            qsort(list->items, list->count, sizeof *list->items, compare_notes);
            errno = kept_errno;
            break;
        }
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (kept == 0 || !absorb(&list->items[kept - 1], list->items[i]))
            list->items[kept++] = list->items[i];
    list->count = kept;
}

static void make_room(note_list *list) {
    compact(list);
    if (2 * list->count >= list->capacity) {
        list->capacity = 2 * list->capacity + 64;
        list->items = hpf_resize(list->items, list->capacity, sizeof *list->items);
    }
}

static void keep(note_list *list, hpf_note note) {
    if (note.hpf_begin == note.hpf_end)
        return;
    if (list->count == list->capacity)
        make_room(list);
    list->items[list->count++] = note;
}

static void add_note(hpf_note *open, uintptr_t address, size_t size) {
    const hpf_note note = {address, address + size};
    if (absorb(open, note))
        return;
    keep(&earlier[open - latest], *open);
    *open = note;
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
static bool pack(note_list *list, int root, hpf_log *log) {
    const size_t quota = hpf_log_quota();
    while (list->count > 0 && log->buffer.size < quota) {
        hpf_note *note = &list->items[list->count - 1];
        const size_t size = hpf_least(note->hpf_end - note->hpf_begin, quota);
        hpf_log_append(log, root, note->hpf_begin - root_address(root), (const void *)note->hpf_begin, size);
        note->hpf_begin += size;
        list->count -= note->hpf_begin == note->hpf_end;
    }
    return list->count > 0;
}

/* A process also applies its own records, so that all agree even on bytes that several have stored. */
static void share(void) {
    hpf_log log = {0};
    size_t next = 0;
    for (bool more = true; more; log.buffer.size = 0) {
        while (next < list_count() && !pack(&earlier[next], (int)(next % stride), &log))
            next++;
        more = hpf_log_gather(&log, next < list_count());
        for (const hpf_record *record = NULL; (record = hpf_log_next(&log.buffer, record));)
            memcpy((void *)(root_address(record->tag) + record->place), record->bytes, record->size);
    }
    hpf_buffer_destroy(&log.buffer);
}

void hpf_notes_end(void) {
    if (!noted_nest)
        return;
    for (size_t i = 0; i < list_count(); i++) {
        keep(&earlier[i], latest[i]);
        compact(&earlier[i]);
    }
    share();
    for (size_t i = 0; i < list_count(); i++)
        free(earlier[i].items);
    free(earlier);
    free(latest);
    noted_nest = NULL;
}
