/* Arrays of row pointers that the program allocates row by row.
 *
 * The first row creates the whole array, and each allocation hands out one of its rows. A row is just an
 * address, so the program may permute the pointers, or move them to another table. */
#include "mapping/mapping.h"
#include <hpf/access.h>

enum { UNUSED, LIVE, FREED };

typedef struct hpf_rows {
    const void *table; /* that further rows are for; NULL once another array serves it */
    int line;          /* of the directive */
    size_t size;       /* of a row */
    hpf_index count, live, freed;
    hpf_index last_freed;
    unsigned char states[];
} hpf_rows;

static hpf_array *array_for(const void *table) {
    HPF_EACH_ARRAY(array)
        if (array->rows && array->rows->table == table && !array->doomed)
            return array;
    return NULL;
}

/* The row's own place if that is free, or else one that was freed; -1 if there is neither. */
static hpf_index place_for(const hpf_rows *rows, hpf_index row) {
    if (rows->states[row] != LIVE)
        return row;
    if (rows->freed == 0)
        return -1;
    hpf_index place = rows->last_freed;
    while (rows->states[place] != FREED)
        place = (place + 1) % rows->count;
    return place;
}

static void *hand_out(hpf_array *array, hpf_index place) {
    hpf_rows *rows = array->rows;
    char *address = array->address + (size_t)place * rows->size;
    if (rows->states[place] == FREED) {
        hpf_memset(address, 0, rows->size);
        rows->freed--;
    }
    rows->states[place] = LIVE;
    rows->live++;
    return address;
}

/* Rows of `size` bytes or a little more: a size above the shape's widens the last extent. */
static hpf_array *create_rows(const hpf_mapping *how, const void *table, size_t size) {
    hpf_mapping slice = *how;
    hpf_index extents[HPF_MAX_RANK], count = how->hpf_extents[0];
    int last = how->hpf_rank - 1;
    slice.hpf_extents[0] = slice.hpf_extents[last] = 1;
    size_t unit = hpf_shape_size(&slice), bytes;
    for (int dim = 0; dim < last; dim++)
        extents[dim] = how->hpf_extents[dim];
    extents[last] = hpf_ceil_div((hpf_index)size, (hpf_index)unit);
    size = (size_t)extents[last] * unit;
    if (__builtin_mul_overflow(size, count, &bytes) || bytes > HPF_ARENA_SIZE / 2)
        return NULL;
    hpf_array *target = hpf_directive_target(how);
    hpf_array *array = hpf_array_create(how, bytes, hpf_directive_layout(how, extents, target, true), target);
    if (!hpf_array_allocate(array, 1, true))
        return NULL;
    array->rows = hpf_new(1, sizeof(hpf_rows) + (size_t)count);
    *array->rows = (hpf_rows){.table = table, .line = how->hpf_at.hpf_line, .size = size, .count = count};
    return array;
}

/* A row that cannot be part of the array. */
static void *allocate_odd_row(const hpf_mapping *how, hpf_index row, size_t size, size_t row_size) {
    if (!HPF_PROCESSES)
        return calloc(1, size);
    if (row < 0 || row >= how->hpf_extents[0])
        hpf_fail(&how->hpf_at, "row %td of '%s' is allocated, but its shape has %td rows", row, how->hpf_name,
                 how->hpf_extents[0]);
    hpf_fail(&how->hpf_at, "row %td of '%s' is allocated with %zu bytes, but the rows of its shape have %zu",
             row, how->hpf_name, size, row_size);
}

static void *allocate_row(const hpf_mapping *how, const void *table, hpf_index row, size_t size,
                          size_t row_size) {
    hpf_index count = how->hpf_extents[0];
    if (row < 0 || row >= count || size < row_size)
        return allocate_odd_row(how, row, size, row_size);
    hpf_array *array = array_for(table);
    if (array) {
        hpf_rows *rows = array->rows;
        bool alike = rows->line == how->hpf_at.hpf_line && rows->count == count && rows->size >= row_size;
        hpf_index place = alike ? place_for(rows, row) : -1;
        if (place >= 0)
            return size <= rows->size ? hand_out(array, place) : allocate_odd_row(how, row, size, rows->size);
        rows->table = NULL;
    }
    array = create_rows(how, table, size);
    return array ? hand_out(array, row) : NULL;
}

void *hpf_allocate_row(const hpf_mapping *how, const void *table, hpf_index row, hpf_bytes size) {
    if (!hpf_in_step() || size == 0 || size > HPF_ARENA_SIZE)
        return calloc(1, size);
    hpf_mapping shaped = *how;
    hpf_index extents[HPF_MAX_RANK], count = how->hpf_extents[0];
    if (!HPF_PROCESSES && count == HPF_DERIVED)
        return calloc(1, size);
    if (how->hpf_rank == 2 && how->hpf_extents[1] == HPF_DERIVED) {
        shaped.hpf_extents[0] = 1;
        hpf_shape_fit(&shaped, size, extents);
        shaped.hpf_extents[0] = count;
    }
    size_t whole = hpf_shape_size(&shaped);
    if (whole == 0)
        return calloc(1, size);
    if (size >= whole)
        return hpf_calloc(&shaped, 1, size);
    HPF_LOCK_ARRAYS(error);
    void *address = allocate_row(&shaped, table, row, size, whole / (size_t)count);
    if (!address)
        error = ENOMEM;
    return address;
}

size_t hpf_row_size(const hpf_array *array, const void *address) {
    const hpf_rows *rows = array->rows;
    size_t offset = (size_t)((const char *)address - array->address), place = offset / rows->size;
    bool live = offset % rows->size == 0 && place < (size_t)rows->count && rows->states[place] == LIVE;
    return live ? rows->size : 0;
}

void hpf_row_free(hpf_array *array, const void *address) {
    hpf_rows *rows = array->rows;
    rows->last_freed = ((const char *)address - array->address) / (hpf_index)rows->size;
    rows->states[rows->last_freed] = FREED;
    rows->freed++;
    if (--rows->live == 0)
        hpf_array_free(array);
}
