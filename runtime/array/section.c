/* Local sections: their shape in memory, their first contents, and wider shadows. */
#include "array/acquire.h"
#include "array/create.h"
#include "comm/schedule.h"

enum {
    ALIGNMENT = 64,
    SPARE_ROWS = 4,
    SHORT_ROW = 64 << 10,   /* bytes */
    WIDE_SHADOWS = 4 << 20, /* bytes */
    MOVE_STEP = 4 << 20     /* bytes that a growing section holds twice */
};

static hpf_index width_of(const hpf_section *section, int dim) {
    return section->shadow[dim][0] + section->owned[dim] + section->shadow[dim][1];
}

/* Sets the strides; returns the number of elements, shadows included. */
static size_t lay_out(hpf_section *section, int rank) {
    hpf_index count = 1;
    for (int dim = rank - 1; dim >= 0; dim--) {
        section->strides[dim] = count;
        if (__builtin_mul_overflow(count, width_of(section, dim), &count))
            return SIZE_MAX;
    }
    return (size_t)count;
}

/* The bytes from the first element of the shadows to the origin. */
static size_t lead_of(const hpf_array *array, const hpf_section *section) {
    hpf_index lead = 0;
    for (int dim = 0; dim < array->layout->rank; dim++)
        lead += section->shadow[dim][0] * section->strides[dim];
    return (size_t)lead * array->element;
}

static size_t row_size(const hpf_array *array) { return (size_t)array->section.strides[0] * array->element; }

/* Such shadows are a window, of which only the pages that hold named elements are touched. */
static bool has_wide_shadows(const hpf_array *array) {
    const hpf_section *section = &array->section;
    const hpf_index rows = section->shadow[0][0] + section->shadow[0][1];
    return rows > hpf_max(section->owned[0] / 4, 2 * (hpf_index)SPARE_ROWS) &&
           (size_t)rows * row_size(array) > WIDE_SHADOWS;
}

/* The storage that the last remapping has left, while arrays of its size keep moving. Clearing fresh pages
 * would take as long as the move. */
static struct {
    void *storage;
    size_t size;
} spare;

static bool suits_spare(size_t size) { return size <= spare.size && spare.size - size <= size / 4; }

static void drop_spare(void) {
    hpf_storage_destroy(spare.storage, spare.size);
    spare.storage = NULL;
}

void hpf_section_retire(const hpf_section *section) {
    const size_t size = section->storage_size;
    const bool recurs = size <= spare.size + spare.size / 4 && spare.size <= size + size / 4;
    drop_spare();
    spare.storage = section->storage;
    spare.size = size;
    if (!recurs)
        drop_spare();
}

/* For the section's owned counts and shadows. Unless it `needs_zeros`, it may hold anything. */
static bool create_storage(hpf_array *array, bool needs_zeros) {
    hpf_section *section = &array->section;
    size_t size;
    section->storage = NULL;
    if (__builtin_mul_overflow(lay_out(section, array->layout->rank), array->element, &size) ||
        size > PTRDIFF_MAX)
        return false;
    size_t lead = hpf_round_up(lead_of(array, section), ALIGNMENT);
    if (spare.storage && !needs_zeros && suits_spare(size + ALIGNMENT)) {
        section->storage_size = spare.size;
        section->storage = spare.storage;
        spare.storage = NULL;
    } else {
        drop_spare();
        section->storage_size = size + ALIGNMENT;
        section->storage =
            (has_wide_shadows(array) ? hpf_storage_create_sparse : hpf_storage_create)(section->storage_size);
    }
    section->origin = section->storage ? (char *)section->storage + lead : NULL;
    if (section->storage && has_wide_shadows(array))
        hpf_memory_advise(section->origin, (size_t)section->owned[0] * row_size(array));
    return section->storage != NULL;
}

/* Shadow rows that nobody uses are never touched, but long ones would still count against the address space.
 */
static hpf_index spare_rows(const hpf_array *array) {
    size_t row = array->element;
    for (int dim = 1; dim < array->layout->rank; dim++)
        row *= (size_t)array->section.owned[dim];
    return row <= SHORT_ROW ? SPARE_ROWS : hpf_max(1, hpf_min(array->section.owned[0] / 8, SPARE_ROWS));
}

static void reserve_shadows(hpf_array *array) {
    const hpf_layout *layout = array->layout;
    for (int dim = 0; dim < layout->rank; dim++) {
        if (layout->dims[dim].axis < 0 || !hpf_dim_is_contiguous(layout, dim))
            continue;
        hpf_index spare = dim == 0 ? spare_rows(array) : 0;
        for (int side = 0; side < 2; side++)
            array->section.shadow[dim][side] =
                hpf_max(spare, hpf_min(array->how.hpf_shadow[dim][side], layout->dims[dim].extent));
    }
}

bool hpf_section_create(hpf_array *array) {
    const hpf_layout *layout = array->layout;
    array->section = (hpf_section){0};
    int by_dim[HPF_MAX_RANK];
    if (!HPF_PROCESSES)
        memcpy(array->section.owned, layout->extents, sizeof layout->extents);
    else if (hpf_layout_place(layout, hpf_process_rank(), by_dim))
        for (int dim = 0; dim < layout->rank; dim++)
            array->section.owned[dim] = hpf_dim_count(layout, dim, by_dim[dim]);
    if (!HPF_PROCESSES || array->is_template) {
        lay_out(&array->section, layout->rank);
        array->section.origin = HPF_PROCESSES ? NULL : array->address;
        return true;
    }
    reserve_shadows(array);
    return create_storage(array, array->is_blank);
}

static _Noreturn void fail_for_memory(const hpf_array *array) {
    hpf_fail_alone(&array->site, "out of memory for the part of '%s' on process %d", array->name,
                   hpf_process_rank());
}

void hpf_section_require(hpf_array *array) {
    if (!hpf_section_create(array))
        fail_for_memory(array);
}

void hpf_section_load(hpf_array *array, const void *image) {
    int rank = array->layout->rank, by_dim[HPF_MAX_RANK];
    if (!hpf_layout_place(array->layout, hpf_process_rank(), by_dim))
        return;
    hpf_piece to = {.element = array->element, .rank = rank}, from = to;
    hpf_index stride = 1;
    for (int dim = rank - 1; dim >= 0; stride *= array->layout->dims[dim--].extent) {
        to.axes[dim] = hpf_dim_runs(array->layout, dim, by_dim[dim]);
        HPF_EACH(run, &to.axes[dim]) {
            hpf_runs_append(&from.axes[dim], (hpf_run){run->first, run->step, run->count, run->first * stride,
                                                       run->step * stride});
            run->local *= array->section.strides[dim];
            run->local_step *= array->section.strides[dim];
        }
    }
    hpf_piece_copy(&to, array->section.origin, &from, image);
    hpf_piece_destroy(&to);
    hpf_piece_destroy(&from);
}

/* The old section, which is read in the order of its memory and given back along the way. */
typedef struct {
    hpf_section section;
    size_t discarded, next; /* bytes into the storage */
} source;

/* New storage holds zeros, and its pages stay untouched where the old ones were. */
static void copy_used_pages(char *to, const char *from, size_t size) {
    enum { PIECE = 4096 };
    static const char zeros[PIECE];
    for (size_t done = 0; done < size; done += PIECE)
        if (memcmp(from + done, zeros, hpf_least(size - done, PIECE)) != 0)
            memcpy(to + done, from + done, hpf_least(size - done, PIECE));
}

static void drain(source *old, char *to, size_t size) {
    while (size > 0) {
        size_t step = hpf_least(size, MOVE_STEP);
        copy_used_pages(to, (char *)old->section.storage + old->next, step);
        to += step;
        old->next += step;
        size -= step;
        if (old->next - old->discarded >= MOVE_STEP) {
            hpf_storage_discard(old->section.storage, old->discarded, old->next);
            old->discarded = old->next;
        }
    }
}

/* `to` is where the new section's slab of dimensions `dim` and later starts, shadows included. */
static void move_contents(const hpf_array *array, source *old, int dim, char *to) {
    hpf_index stride = array->section.strides[dim] * (hpf_index)array->element;
    hpf_index width = width_of(&old->section, dim);
    to += (array->section.shadow[dim][0] - old->section.shadow[dim][0]) * stride;
    if (array->section.strides[dim] == old->section.strides[dim])
        drain(old, to, (size_t)(width * stride));
    else
        for (hpf_index i = 0; i < width; i++)
            move_contents(array, old, dim + 1, to + i * stride);
}

void hpf_array_grow_shadows(hpf_array *array, const hpf_index widths[][2]) {
    hpf_section wider = array->section;
    for (int dim = 0; dim < array->layout->rank; dim++)
        for (int side = 0; side < 2; side++)
            wider.shadow[dim][side] = hpf_max(wider.shadow[dim][side], widths[dim][side]);
    if (!wider.storage || memcmp(wider.shadow, array->section.shadow, sizeof wider.shadow) == 0)
        return;
    HPF_LOCK_ARRAYS(error);
    hpf_revoke_bytes();
    char *start = array->section.origin - lead_of(array, &array->section);
    source old = {array->section, 0, (size_t)(start - (char *)wider.storage)};
    array->section = wider;
    if (!create_storage(array, true))
        fail_for_memory(array);
    if (!array->is_blank)
        move_contents(array, &old, 0, array->section.origin - lead_of(array, &array->section));
    hpf_storage_destroy(old.section.storage, old.section.storage_size);
}

void hpf_array_clear_shadows(hpf_array *array) {
    const hpf_section *section = &array->section;
    const size_t row = row_size(array), before = (size_t)section->shadow[0][0] * row;
    HPF_KEEP_ERRNO;
    hpf_memory_clear(section->origin - before, before);
    hpf_memory_clear(section->origin + (size_t)section->owned[0] * row, (size_t)section->shadow[0][1] * row);
    array->section.windowed = 0;
    hpf_commit_move(array);
}
