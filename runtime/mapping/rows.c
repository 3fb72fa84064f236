/* Arrays behind tables of pointers that the program allocates row by row, or plane by plane.
 *
 * The first row creates the whole array, and each allocation hands out one of its rows. A row is just an
 * address, so the program may permute the pointers, or move them to another table. Where the first dimensions
 * are not distributed and sizes differ along them, each of their indices has an array of its own. */
#include "access/access.h"
#include "mapping/mapping.h"

enum { UNUSED, LIVE, FREED };

typedef struct hpf_rows {
    int span;                      /* the dimensions that choose a row */
    hpf_index first[HPF_MAX_RANK]; /* the position of the row that created it */
    size_t size, asked;            /* of a row: as it lies, and as the first was allocated */
    hpf_index count, live, freed;
    hpf_index last_freed;
    unsigned char states[];
} hpf_rows;

typedef struct {
    const hpf_mapping *how;
    hpf_position at;
    int span;
    int levels; /* the first dimensions, along which sizes may differ */
    size_t alignment, size;
} request;

void *hpf_plain_zeros(size_t alignment, size_t size) {
    if (alignment <= _Alignof(max_align_t))
        return calloc(1, size);
    void *memory;
    return posix_memalign(&memory, alignment, size) == 0 ? memset(memory, 0, size) : NULL;
}

int hpf_rows_span(const hpf_array *array) { return array->rows->span; }

static bool has_shape(const hpf_mapping *how) { return how->hpf_extents[how->hpf_tables] > 0; }

static int levels_of(const hpf_mapping *how, int span) {
    int count = 0;
    while (count < how->hpf_rank && how->hpf_formats[count].hpf_kind == HPF_WHOLE)
        count++;
    return has_shape(how) || count == how->hpf_rank ? 0 : (int)hpf_min(count, span);
}

/* The row's own place if that is free, or else one that was freed; -1 if there is neither. */
static hpf_index place_for(const hpf_array *array, const request *r) {
    const hpf_rows *rows = array->rows;
    hpf_index place = 0;
    for (int dim = array->piece_rank; dim < r->span; dim++)
        place = place * array->layout->extents[dim] + r->at.index[dim];
    if (rows->states[place] != LIVE)
        return place;
    if (rows->freed == 0)
        return -1;
    for (place = rows->last_freed; rows->states[place] != FREED;)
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

/* Sets the extents of what one allocation holds, and returns its size: the shape's, or a little more. */
static size_t shape_row(const request *r, hpf_mapping *shaped, hpf_index extents[]) {
    const bool is_stated = has_shape(r->how);
    const int widened = is_stated ? r->span : r->how->hpf_tables;
    size_t unit = r->how->hpf_element;
    for (int dim = r->how->hpf_rank - 1; dim >= r->span; dim--) {
        const bool is_given = (is_stated || dim > widened) && r->how->hpf_extents[dim] > 0;
        extents[dim] = shaped->hpf_extents[dim] = is_given ? r->how->hpf_extents[dim] : 1;
        if (dim == widened) {
            const hpf_index asked = hpf_ceil_div((hpf_index)r->size, (hpf_index)unit);
            shaped->hpf_extents[dim] = is_given ? extents[dim] : asked;
            extents[dim] = hpf_max(extents[dim], asked);
            while ((size_t)extents[dim] * unit % r->alignment != 0)
                extents[dim]++;
        }
        if (__builtin_mul_overflow(unit, extents[dim], &unit))
            return SIZE_MAX;
    }
    return unit;
}

static void *create(const request *r, int piece_rank) {
    hpf_mapping shaped = *r->how;
    hpf_index extents[HPF_MAX_RANK] = {0};
    const size_t size = shape_row(r, &shaped, extents);
    size_t bytes = size;
    for (int dim = 0; dim < r->span; dim++) {
        const hpf_index stated = shaped.hpf_extents[dim];
        extents[dim] = dim < piece_rank ? 1 : r->at.extents[dim];
        shaped.hpf_extents[dim] = stated > 0 ? hpf_min(stated, extents[dim]) : extents[dim];
        if (__builtin_mul_overflow(bytes, extents[dim], &bytes))
            return NULL;
    }
    if (hpf_is_hopeless(bytes))
        return NULL;
    hpf_array *target = hpf_directive_target(r->how);
    hpf_array *array = hpf_array_create(
        &shaped, bytes, hpf_directive_layout(&shaped, extents, target, has_shape(r->how)), target);
    array->row_rank = shaped.hpf_rank - shaped.hpf_tables;
    array->piece_rank = piece_rank;
    array->family = r->at.family->id;
    array->is_provisional = true;
    if (!hpf_array_allocate(array, r->alignment, true))
        return NULL;
    const hpf_index count = (hpf_index)(bytes / size);
    if (count == 1)
        return array->address;
    array->rows = hpf_new(1, sizeof(hpf_rows) + (size_t)count);
    *array->rows = (hpf_rows){.span = r->span, .size = size, .asked = r->size, .count = count};
    memcpy(array->rows->first, r->at.index, sizeof r->at.index);
    HPF_PUSH(&r->at.family->arrays, hpf_stamp_of(array));
    return hand_out(array, place_for(array, r));
}

static bool starts_alike(const hpf_array *array, const request *r, int dims) {
    return memcmp(array->rows->first, r->at.index, (size_t)dims * sizeof(hpf_index)) == 0;
}

static bool has_extents(const hpf_array *array, const request *r) {
    bool same = array->rows->span == r->span;
    for (int dim = array->piece_rank; same && dim < r->span; dim++)
        same = array->layout->extents[dim] == r->at.extents[dim];
    return same;
}

/* The newest array that has room for the position. */
static hpf_array *array_for(const request *r) {
    const __auto_type arrays = &r->at.family->arrays;
    for (size_t k = arrays->count; k-- > 0;) {
        if (k + HPF_MOST_LEVELS < arrays->count)
            break;
        hpf_array *array = hpf_stamp_find(arrays->items[k]);
        if (!array || array->doomed)
            HPF_SPLICE(arrays, k, 1, 0);
        else if (starts_alike(array, r, array->piece_rank))
            return array;
    }
    return NULL;
}

static void *stay_plain(const request *r, const char *why) {
    if (HPF_PROCESSES)
        hpf_warn(&r->how->hpf_at, "a row of '%s' is not distributed, since %s", r->how->hpf_name, why);
    return hpf_plain_zeros(r->alignment, r->size);
}

static int pieces_wanted(const hpf_order *order, const request *r) {
    hpf_index count = 1;
    for (int dim = 0; dim < r->levels && count <= HPF_MOST_LEVELS; dim++)
        count *= r->at.extents[dim];
    return order->hpf_flags & HPF_VARYING && count <= HPF_MOST_LEVELS ? r->levels : 0;
}

static bool holds_whole_shape(const request *r) {
    return has_shape(r->how) && hpf_shape_fits(r->how, r->size);
}

void *hpf_row_allocate(const hpf_order *order, int span, size_t alignment, size_t size) {
    request r = {.how = order->hpf_how,
                 .span = span,
                 .levels = levels_of(order->hpf_how, span),
                 .alignment = alignment,
                 .size = size};
    if (size == 0)
        return hpf_plain_zeros(alignment, size);
    const bool is_placed = !holds_whole_shape(&r) && hpf_position_find(order, span, &r.at);
    if (!is_placed && (holds_whole_shape(&r) || span < order->hpf_depth))
        return hpf_allocate_block(order, alignment, size, true);
    if (!is_placed)
        return stay_plain(&r, "the length of its table is unknown; give it in a 'shape' directive");
    for (int dim = 0; dim < span; dim++)
        if (r.at.index[dim] < 0 || r.at.index[dim] >= r.at.extents[dim])
            return stay_plain(&r, "it lies outside the array's shape");

    hpf_array *array = array_for(&r);
    if (!array)
        return create(&r, pieces_wanted(order, &r));
    const hpf_rows *rows = array->rows;
    const bool is_alike = has_extents(array, &r);
    if (!starts_alike(array, &r, r.levels) && (!is_alike || size != rows->asked))
        return create(&r, r.levels);
    const hpf_index place = is_alike ? place_for(array, &r) : 0;
    if (place < 0 || (!is_alike && has_shape(r.how)))
        return create(&r, array->piece_rank);
    if (!is_alike || size > rows->size || ((uintptr_t)array->address | rows->size) % alignment != 0)
        return stay_plain(
            &r, "its size differs from the first one's; give the largest extents in a 'shape' directive");
    return hand_out(array, place);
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
