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

/* Stores to a row of a table. */
typedef struct {
    int root;
    hpf_index rows[HPF_MAX_RANK], offset, size;
} row_note;

typedef HPF_VECTOR(row_note) row_notes;

static row_notes *in_rows; /* for each thread */

/* The tags of records that are no stores: one has the subscripts of the row that the next is in, and the
 * other says that its process has long notes. */
enum { ROW = -1, HAS_LONG_NOTES = -2 };

/* Such a note is worth a collective of its own, which needs no copy of the bytes. */
enum { LONG_NOTE = 64 << 10 };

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
    in_rows = hpf_new((size_t)hpf_thread_count(), sizeof *in_rows);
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

static int depth_of(int root) {
    return root < noted_nest->hpf_root_count ? HPF_DEPTH_IN(noted_nest->hpf_roots[root].hpf_flags) : 0;
}

void hpf_note_stores(int root, const hpf_index *rows, hpf_index offset, hpf_index size) {
    HPF_KEEP_ERRNO;
    if (rows) {
        row_note *note =
            HPF_PUSH(&in_rows[hpf_thread_number()], (row_note){.root = root, .offset = offset, .size = size});
        memcpy(note->rows, rows, (size_t)depth_of(root) * sizeof *rows);
    } else {
        const uintptr_t address = (uintptr_t)noted_nest->hpf_roots[root].hpf_pointer + (uintptr_t)offset;
        if (HPF_IN_ARENA(address)) /* an array that is copied in */
            hpf_notes_add_to_replica(address, (size_t)size);
        else
            hpf_notes_add(root, address, (size_t)size);
    }
}

void hpf_notes_add_to_replica(uintptr_t address, size_t size) {
    if (noted_nest)
        add_note(&latest[(size_t)hpf_thread_number() * stride + (size_t)noted_nest->hpf_root_count], address,
                 size);
}

static uintptr_t root_address(int root) {
    return root < noted_nest->hpf_root_count ? (uintptr_t)noted_nest->hpf_roots[root].hpf_pointer : 0;
}

static uintptr_t row_address(int root, const hpf_index rows[]) {
    uintptr_t address = root_address(root);
    for (int level = 0; level < depth_of(root); level++)
        address = ((const uintptr_t *)address)[rows[level]];
    return address;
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

static bool pack_rows(row_notes *list, hpf_log *log) {
    while (list->count > 0 && log->buffer.count < hpf_log_quota()) {
        const row_note *note = &list->items[--list->count];
        hpf_log_append(log, ROW, 0, note->rows, (size_t)depth_of(note->root) * sizeof *note->rows);
        hpf_log_append(log, note->root, (uint64_t)note->offset,
                       (const void *)(row_address(note->root, note->rows) + (uintptr_t)note->offset),
                       (size_t)note->size);
    }
    return list->count > 0;
}

/* Returns whether any process has long notes. A process also applies its own records, so that all agree even
 * on bytes that several have stored. */
static bool share_short_notes(bool has_long_ones) {
    HPF_AUTO hpf_log log = {0};
    if (has_long_ones)
        hpf_log_append(&log, HAS_LONG_NOTES, 0, "", 1);
    size_t next = 0;
    int thread = 0;
    for (bool more = true; more; log.buffer.count = 0) {
        while (next < list_count() && !pack(&earlier[next], (int)(next % stride), &log))
            next++;
        while (thread < hpf_thread_count() && !pack_rows(&in_rows[thread], &log))
            thread++;
        more = hpf_log_gather(&log, next < list_count() || thread < hpf_thread_count());
        hpf_index rows[HPF_MAX_RANK] = {0};
        for (const hpf_log_entry *record = NULL; (record = hpf_log_next(&log.buffer, record));)
            if (record->tag == HAS_LONG_NOTES)
                has_long_ones = true;
            else if (record->tag == ROW)
                memcpy(rows, record->bytes, record->size);
            else
                memcpy((void *)(row_address(record->tag, rows) + record->place), record->bytes, record->size);
    }
    return has_long_ones;
}

typedef struct {
    hpf_index root;
    hpf_range offsets;
} long_note;

typedef HPF_VECTOR(long_note) long_notes;

static void take_long_notes(hpf_ranges *list, int root, long_notes *to) {
    const hpf_index base = (hpf_index)root_address(root);
    size_t kept = 0;
    HPF_EACH(note, list)
        if (hpf_range_size(*note) >= LONG_NOTE)
            HPF_PUSH(to, (long_note){root, {note->begin - base, note->end - base}});
        else
            list->items[kept++] = *note;
    list->count = kept;
}

/* Takes a note of each process, which may be empty. Returns false if all are. */
static bool share_in_place(const long_note notes[]) {
    const size_t count = (size_t)hpf_process_count();
    HPF_AUTO size_t *sizes = hpf_new(2 * count, sizeof *sizes);
    HPF_AUTO hpf_ranges all = {0};
    hpf_index root = -1, excess = 0;
    bool has_one_root = true;
    for (size_t p = 0; p < count; p++) {
        if ((sizes[p] = (size_t)hpf_range_size(notes[p].offsets)) == 0)
            continue;
        has_one_root &= root < 0 || root == notes[p].root;
        root = notes[p].root;
        excess += (hpf_index)sizes[p];
        HPF_PUSH(&all, notes[p].offsets);
    }
    if (root < 0)
        return false;
    hpf_ranges_unite(&all);
    HPF_EACH(range, &all)
        excess -= hpf_range_size(*range);
    const bool are_apart = has_one_root && excess == 0;
    size_t *offsets = sizes + count;
    for (size_t p = 0; p < count; p++)
        if (sizes[p] > 0 && are_apart)
            offsets[p] = (size_t)(notes[p].offsets.begin - all.items->begin);
        else if (sizes[p] > 0)
            hpf_broadcast((void *)(root_address((int)notes[p].root) + (uintptr_t)notes[p].offsets.begin),
                          sizes[p], (int)p);
    if (are_apart)
        hpf_all_gather((void *)(root_address((int)root) + (uintptr_t)all.items->begin), sizes, offsets);
    return true;
}

static void share_long_notes(const long_notes *own) {
    for (size_t next = 0;; next++) {
        HPF_AUTO long_note *notes =
            hpf_all_gather_each(next < own->count ? &own->items[next] : &(long_note){0}, sizeof *notes);
        if (!share_in_place(notes))
            return;
    }
}

void hpf_notes_end(void) {
    if (!noted_nest)
        return;
    HPF_AUTO long_notes long_ones = {0};
    for (size_t i = 0; i < list_count(); i++) {
        keep(&earlier[i], latest[i]);
        hpf_ranges_unite(&earlier[i]);
        take_long_notes(&earlier[i], (int)(i % stride), &long_ones);
    }
    if (share_short_notes(long_ones.count > 0))
        share_long_notes(&long_ones);
    for (int thread = 0; thread < hpf_thread_count(); thread++)
        HPF_FREE(&in_rows[thread]);
    free(in_rows);
    for (size_t i = 0; i < list_count(); i++)
        HPF_FREE(&earlier[i]);
    free(earlier);
    free(latest);
    noted_nest = NULL;
}
