/* The formats: checking them, and turning them into axes. */
#include "layout/axis.h"
#include "layout/create.h"

static hpf_pool axes;

/* Entries above HPF_AXIS_LIMIT count as HPF_AXIS_LIMIT. The bytes are in little-endian order. */
static hpf_index entry_of(const hpf_format *format, hpf_index i) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "table entries are read as little-endian");
    int size = format->hpf_entry < 0 ? -format->hpf_entry : format->hpf_entry;
    const unsigned char *bytes = (const unsigned char *)format->hpf_table + i * size;
    if (format->hpf_entry < 0 && bytes[size - 1] > INT8_MAX)
        return -1;
    hpf_index value = 0;
    while (size-- > 0)
        value = value >= HPF_AXIS_LIMIT >> 8 ? HPF_AXIS_LIMIT : value << 8 | bytes[size];
    return value;
}

static const char *gen_block_fault(const hpf_format *format, hpf_index extent) {
    hpf_index total = 0;
    for (hpf_index q = 0; q < format->hpf_length; q++) {
        if (entry_of(format, q) < 0)
            return "a size in the gen_block table is negative";
        total = hpf_min(total + entry_of(format, q), HPF_AXIS_LIMIT);
    }
    return total < extent ? "the sizes in the gen_block table add up to less than the extent" : NULL;
}

static const char *indirect_fault(const hpf_format *format, hpf_index extent) {
    if (format->hpf_length < extent)
        return "the indirect table is shorter than the extent";
    for (hpf_index i = 0; i < extent; i++)
        if (entry_of(format, i) < 0)
            return "an entry of the indirect table is negative";
    return NULL;
}

const char *hpf_format_fault(const hpf_format *format, hpf_index extent) {
    if (!hpf_format_has_table(format))
        return format->hpf_sized && format->hpf_length <= 0 ? "the block length is not positive" : NULL;
    if (!format->hpf_table && format->hpf_length > 0)
        return "the table is a null pointer";
    return format->hpf_kind == HPF_GEN_BLOCK ? gen_block_fault(format, extent)
                                             : indirect_fault(format, extent);
}

/* Processor q of the `named` that a table names. */
static int fold(hpf_index q, hpf_index named, int processors) {
    return (int)(named <= processors ? q : __extension__(__int128) q * processors / named);
}

static size_t size_of(int kind, int used, hpf_index length) {
    size_t size = sizeof(hpf_axis);
    if (kind == HPF_GEN_BLOCK)
        size += (size_t)used * sizeof(hpf_index);
    if (kind == HPF_INDIRECT)
        size += (size_t)used * sizeof(hpf_holding) + (size_t)length * (sizeof(hpf_index) + sizeof(int));
    return size;
}

static hpf_axis *draft_axis(int kind, int used, hpf_index length) {
    hpf_axis *axis = hpf_intern_draft(size_of(kind, used, length));
    *axis = (hpf_axis){.kind = kind, .used = used, .length = length};
    return axis;
}

static const hpf_axis *finish_axis(hpf_axis *axis) {
    return hpf_intern(&axes, axis, size_of(axis->kind, axis->used, axis->length));
}

static const hpf_axis *create_regular(const hpf_format *format, hpf_index extent, int processors) {
    hpf_index even = hpf_ceil_div(extent, processors);
    hpf_index length = format->hpf_sized ? hpf_min(format->hpf_length, extent) : 1;
    if (format->hpf_kind == HPF_BLOCK)
        length = hpf_max(length, even);
    return finish_axis(draft_axis(length < even ? HPF_CYCLIC : HPF_BLOCK, processors, length));
}

static const hpf_axis *create_gen_block(const hpf_format *format, hpf_index extent, int processors) {
    hpf_index named = format->hpf_length, start = 0;
    hpf_axis *axis = draft_axis(HPF_GEN_BLOCK, (int)hpf_min(named, processors), 0);
    for (hpf_index q = 0; q < named; q++) {
        start = hpf_min(start + entry_of(format, q), extent);
        int next = fold(q, named, processors) + 1;
        if (next < axis->used)
            axis->table[next] = start;
    }
    return finish_axis(axis);
}

/* Completes a draft whose owners are set. */
static const hpf_axis *finish_indirect(hpf_axis *axis) {
    for (hpf_index i = 0; i < axis->length; i++) {
        hpf_holding *holding = &hpf_axis_holdings(axis)[hpf_axis_owners(axis)[i]];
        if (holding->count == 0)
            holding->hull.begin = i;
        holding->hull.end = i + 1;
        hpf_axis_positions(axis)[i] = holding->count++;
    }
    return finish_axis(axis);
}

static const hpf_axis *create_indirect(const hpf_format *format, hpf_index extent, int processors) {
    hpf_index named = 1;
    for (hpf_index i = 0; i < extent; i++)
        named = hpf_max(named, entry_of(format, i) + 1);
    hpf_axis *axis = draft_axis(HPF_INDIRECT, (int)hpf_min(named, processors), extent);
    for (hpf_index i = 0; i < extent; i++)
        hpf_axis_owners(axis)[i] = fold(entry_of(format, i), named, processors);
    return finish_indirect(axis);
}

const hpf_axis *hpf_axis_create(const hpf_format *format, hpf_index extent, int processors) {
    if (processors == 1 || extent == 0)
        return finish_axis(draft_axis(HPF_BLOCK, 1, 1));
    if (format->hpf_kind == HPF_GEN_BLOCK)
        return create_gen_block(format, extent, processors);
    if (format->hpf_kind == HPF_INDIRECT)
        return create_indirect(format, extent, processors);
    return create_regular(format, extent, processors);
}

const hpf_axis *hpf_axis_compose(const hpf_axis *axis, hpf_dimension dimension) {
    if (dimension.extent == 0)
        return hpf_axis_create(NULL, 0, 1);
    hpf_axis *result = draft_axis(HPF_INDIRECT, axis->used, dimension.extent);
    for (hpf_index i = 0; i < dimension.extent; i++)
        hpf_axis_owners(result)[i] = hpf_axis_owner(axis, dimension.scale * i + dimension.offset);
    return finish_indirect(result);
}

void hpf_axis_release(const hpf_axis *axis) { hpf_intern_release(&axes, axis, NULL); }

int hpf_axis_owner(const hpf_axis *axis, hpf_index index) {
    switch (axis->kind) {
    case HPF_CYCLIC: {
        int owner = (int)(hpf_floor_div(index, axis->length) % axis->used);
        return owner < 0 ? owner + axis->used : owner;
    }
    case HPF_GEN_BLOCK: /* the last coordinate whose run starts at or before the index */
        return HPF_FIRST_WITHOUT(k, axis->used - 1, axis->table[k + 1] <= index);
    case HPF_INDIRECT:
        return hpf_axis_owners(axis)[hpf_max(0, hpf_min(index, axis->length - 1))];
    default:
        return index < axis->length ? 0 : (int)hpf_min(index / axis->length, axis->used - 1);
    }
}

hpf_index hpf_axis_start(const hpf_axis *axis, int coordinate) {
    if (coordinate == 0)
        return -HPF_AXIS_LIMIT;
    if (coordinate >= axis->used)
        return HPF_AXIS_LIMIT;
    if (axis->kind == HPF_GEN_BLOCK)
        return axis->table[coordinate];
    hpf_index start;
    return __builtin_mul_overflow(axis->length, coordinate, &start) ? HPF_AXIS_LIMIT
                                                                    : hpf_min(start, HPF_AXIS_LIMIT);
}
