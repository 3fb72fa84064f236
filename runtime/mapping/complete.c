/* The final shape of an array that was allocated before all was known about it. */
#include "array/table.h"
#include "layout/create.h"
#include "mapping/mapping.h"

/* A pointer into a block may be this many elements off, as for subscripts from 1. */
enum { SLACK = 2, MOST_PIECES = 64 };

typedef struct {
    const hpf_mapping *how;
    const void *pointer;
    int depth;
} lead;

/* `index` gets the subscripts that lead there. The pointer may be unset. */
static const char *first_row(lead from, hpf_index index[]) {
    const hpf_entries all = hpf_entries_of(from.pointer, from.how->hpf_tables - from.depth);
    return all.depth == 0 || hpf_table_is_readable(from.pointer) ? hpf_entries_probe(&all, index) : NULL;
}

/* The bytes between the rows behind neighboring entries of each table; 0 where only one leads into the array.
 */
static void measure_strides(lead from, const hpf_array *array, hpf_index strides[]) {
    const int depth = from.how->hpf_tables - from.depth;
    hpf_index index[HPF_MAX_RANK];
    const char *first = first_row(from, index);
    for (int moved = 0; moved < depth; moved++) {
        const void *next = from.pointer;
        for (int level = 0; level < depth; level++)
            next = hpf_table_entry(next, index[level] + (level == moved));
        if (hpf_array_near(next) == array)
            strides[from.depth + moved] = hpf_abs((const char *)next - first);
    }
}

/* Finds the extents from dimension `first` on, which have `size` bytes together. The shape has whole rows,
 * and the layout room for the rest. Returns false if the tables follow no order. */
static bool measure(lead from, const hpf_array *array, int first, hpf_index size, hpf_mapping *shaped,
                    hpf_index extents[]) {
    const int tables = shaped->hpf_tables;
    hpf_index strides[HPF_MAX_RANK] = {0};
    measure_strides(from, array, strides);
    strides[tables] = (hpf_index)shaped->hpf_element;
    for (int dim = tables + 1; dim < shaped->hpf_rank; dim++)
        strides[tables] *= extents[dim] = shaped->hpf_extents[dim];
    bool is_outermost = true;
    for (int dim = first; dim <= tables; dim++) {
        if (strides[dim] == 0) {
            extents[dim] = shaped->hpf_extents[dim] = 1;
            continue;
        }
        if (!is_outermost && size % strides[dim] != 0)
            return false;
        extents[dim] = hpf_ceil_div(size, strides[dim]);
        shaped->hpf_extents[dim] = size / strides[dim];
        size = strides[dim];
        is_outermost = false;
    }
    return true;
}

/* Rows that have been handed out stay where they are. */
static bool fit_rows(lead from, const hpf_array *array, hpf_mapping *shaped, hpf_index extents[]) {
    const int span = hpf_rows_span(array);
    const hpf_index size = hpf_layout_stride(array->layout, span - 1);
    if (array->layout->rank != shaped->hpf_rank)
        return false;
    memcpy(extents, array->layout->extents, sizeof array->layout->extents);
    memcpy(shaped->hpf_extents, array->how.hpf_extents, sizeof shaped->hpf_extents);
    if (span < shaped->hpf_tables &&
        !measure(from, array, span, size * (hpf_index)array->element, shaped, extents))
        return false;
    hpf_index product = 1;
    for (int dim = 0; dim < shaped->hpf_rank; dim++) {
        product *= dim < span ? 1 : extents[dim];
        if (from.how->hpf_extents[dim] > 0)
            shaped->hpf_extents[dim] = hpf_min(from.how->hpf_extents[dim], extents[dim]);
    }
    return product == size;
}

static void finish(lead from, hpf_array *array) {
    hpf_mapping shaped = *from.how;
    hpf_index extents[HPF_MAX_RANK] = {0};
    if (array->element != shaped.hpf_element)
        return;
    if (array->rows) {
        if (!fit_rows(from, array, &shaped, extents))
            return;
    } else if (array->piece_rank == 0 && hpf_shape_fits(&shaped, array->bytes)) {
        hpf_shape_fit(&shaped, array->bytes, extents);
    } else if (shaped.hpf_tables == 0 ||
               !measure(from, array, 0, (hpf_index)array->bytes, &shaped, extents)) {
        return;
    }
    hpf_array *target = hpf_directive_target(&shaped);
    array->row_rank = shaped.hpf_tables > 0 ? shaped.hpf_rank - shaped.hpf_tables : 0;
    hpf_array_become(array, hpf_array_create(&shaped, array->bytes,
                                             hpf_directive_layout(&shaped, extents, target, false), target));
}

/* Notes that a mapped pointer leads to the offset. Returns the number of equal pieces, of whole rows, if now
 * one leads to each; or else 0. */
static hpf_index count_pieces(hpf_array *array, size_t offset) {
    const size_t slack = SLACK * array->element;
    bool is_known = offset <= slack || array->starts.count + 1 == MOST_PIECES;
    HPF_EACH(start, &array->starts)
        is_known |= *start == offset;
    if (is_known)
        return 0;
    HPF_PUSH(&array->starts, offset);
    const hpf_index count = (hpf_index)array->starts.count + 1, *extents = array->layout->extents;
    const size_t size = array->size / (size_t)count;
    bool is_even = extents[0] * (array->piece_rank > 0 ? extents[1] : 1) % count == 0 && size > 4 * slack;
    HPF_EACH(start, &array->starts)
        is_even = is_even && (*start + slack) % size <= 2 * slack;
    return is_even ? count : 0;
}

static bool can_be_cut(const hpf_array *array, const hpf_mapping *how) {
    bool can = array->allocated && !array->rows && !array->family && array->size == array->bytes &&
               array->how.hpf_kind == HPF_DISTRIBUTED && array->element == how->hpf_element &&
               array->layout->rank - array->piece_rank == how->hpf_rank && how->hpf_rank < HPF_MAX_RANK;
    for (int dim = 0; can && dim < array->layout->rank; dim++)
        can = !hpf_format_has_table(&array->how.hpf_formats[dim]);
    return can;
}

/* `x = malloc(2 * n * sizeof *x); y = x + n;` becomes one array [2][n], so that x[i] and y[i] have one owner.
 */
static void cut(hpf_array *array, const hpf_mapping *how, size_t offset) {
    const hpf_index count = can_be_cut(array, how) ? count_pieces(array, offset) : 0;
    const int old = array->piece_rank;
    if (count == 0)
        return;
    hpf_mapping pieces = array->how;
    hpf_index extents[HPF_MAX_RANK] = {count};
    pieces.hpf_rank = how->hpf_rank + 1;
    pieces.hpf_extents[0] = count;
    pieces.hpf_formats[0] = (hpf_format){.hpf_kind = HPF_WHOLE};
    for (int dim = 0; dim < how->hpf_rank; dim++) {
        extents[dim + 1] = array->layout->extents[old + dim];
        if (dim == 0)
            extents[1] = (old > 0 ? array->layout->extents[0] : 1) * extents[1] / count;
        pieces.hpf_extents[dim + 1] = hpf_min(array->how.hpf_extents[old + dim], extents[dim + 1]);
        pieces.hpf_formats[dim + 1] = array->how.hpf_formats[old + dim];
        pieces.hpf_formats[dim + 1].hpf_sized &= pieces.hpf_formats[dim + 1].hpf_kind != HPF_BLOCK;
        memcpy(pieces.hpf_shadow[dim + 1], array->how.hpf_shadow[old + dim], sizeof pieces.hpf_shadow[dim]);
    }
    if (how->hpf_extents[0] > extents[1])
        return;
    array->piece_rank = 1;
    hpf_array_become(array, hpf_array_create(&pieces, array->bytes,
                                             hpf_directive_layout(&pieces, extents, NULL, false), NULL));
}

static void complete(lead from) {
    hpf_index index[HPF_MAX_RANK];
    const char *row = first_row(from, index);
    hpf_array *array = hpf_array_find_mapped(row);
    if (array && array->is_provisional && !array->is_template)
        finish(from, array);
    if (array && from.depth == 0 && row > array->address)
        cut(array, from.how, (size_t)(row - array->address));
    /* The other entries of a hierarchy lead to arrays of their own. */
    const hpf_known_table *table =
        from.depth < from.how->hpf_tables && from.how->hpf_formats[from.depth].hpf_kind == HPF_WHOLE
            ? hpf_known_table_overlapping(from.pointer, 2)
            : NULL;
    for (hpf_index k = 0; table && table->length <= HPF_MOST_LEVELS && k < table->length; k++)
        complete((lead){from.how, hpf_table_entry(table->begin, k), from.depth + 1});
}

void hpf_complete(const hpf_mapping *how, const volatile void *pointer, int depth) {
    if (!hpf_in_step())
        return;
    HPF_LOCK_ARRAYS(error);
    complete((lead){how, (const void *)pointer, depth});
}
