/* Copying boxes of subscript values from one frame to another. */
#include "loop/plan.h"

enum { LINE = 64, LARGEST_TILE_COPY = 512 << 10 };

void hpf_use_values(const hpf_use *use, const hpf_range box[], hpf_range values[]) {
    for (int k = 0; k < use->slot_count; k++) {
        int dim = use->slots[k].dim;
        values[k] = hpf_term_in(use->slots[k].reach, box);
        if (dim >= 0)
            values[k] = hpf_range_meet(
                values[k], (hpf_range){-use->shifts[dim], use->layout->dims[dim].extent - use->shifts[dim]});
    }
}

/* Lays the values out densely at `memory`, and returns the size in bytes. Rows are an odd number of cache
 * lines apart, so that a column does not crowd into one set. */
static size_t lay_out(const hpf_use *use, const hpf_range values[], const char *memory, hpf_frame *frame) {
    size_t element = (size_t)use->element, size = 1;
    frame->base = frame->begin = (uintptr_t)memory;
    for (int k = use->slot_count - 1; k >= 0; k--) {
        frame->strides[k] = (hpf_index)size;
        frame->base -= (size_t)values[k].begin * size * element;
        if (__builtin_mul_overflow(size, (size_t)hpf_range_size(values[k]), &size) ||
            size > HPF_FAR / element)
            return HPF_FAR;
        if (k > 0 && k == use->slot_count - 1 && LINE % element == 0 && size * element > (size_t)4 * LINE)
            size = ((size * element + LINE - 1) / LINE | 1) * LINE / element;
    }
    frame->end = frame->begin + size * element;
    return size * element;
}

typedef struct {
    const hpf_use *use;
    const hpf_frame *to, *from;
    const hpf_range *values;
} copying;

/* The corners of a box may lie outside the object, although no reference names them. */
static void copy_bytes(const copying *c, uintptr_t to, uintptr_t from, size_t size) {
    uintptr_t begin = from < c->from->begin ? c->from->begin : from;
    uintptr_t end = from + size > c->from->end ? c->from->end : from + size;
    if (begin < end)
        memcpy((void *)(to + (begin - from)), (const void *)begin, end - begin);
}

static void copy_from_slot(const copying *c, int k, uintptr_t to, uintptr_t from) {
    size_t element = (size_t)c->use->element;
    if (k == c->use->slot_count) {
        copy_bytes(c, to, from, element);
        return;
    }
    size_t to_step = (size_t)c->to->strides[k] * element, from_step = (size_t)c->from->strides[k] * element;
    size_t count = (size_t)hpf_range_size(c->values[k]);
    to += (size_t)c->values[k].begin * to_step;
    from += (size_t)c->values[k].begin * from_step;
    if (k == c->use->slot_count - 1 && from_step == element)
        copy_bytes(c, to, from, count * element);
    else
        for (size_t n = 0; n < count; n++)
            copy_from_slot(c, k + 1, to + n * to_step, from + n * from_step);
}

static void copy_values(const hpf_use *use, const hpf_frame *to, const hpf_frame *from,
                        const hpf_range values[]) {
    copy_from_slot(&(copying){use, to, from, values}, 0, to->base, from->base);
}

size_t hpf_whole_copy_lay_out(const hpf_use *use, hpf_frame *frame) {
    hpf_range values[HPF_MAX_RANK];
    hpf_use_values(use, use->part->box, values);
    return lay_out(use, values, use->buffer, frame);
}

void hpf_whole_copy_fill(const hpf_use *use, int thread, int threads) {
    hpf_range values[HPF_MAX_RANK] = {{0, 1}};
    hpf_use_values(use, use->part->box, values);
    values[0] = hpf_range_part(values[0], thread, threads);
    if (!hpf_range_is_empty(values[0]))
        copy_values(use, &use->copy_frame, &use->frame, values);
}

/* The values that the thread reads in some rows. They stand until the next call. */
static const hpf_range *in_rows(hpf_stage *stage, hpf_range rows) {
    stage->values[0] = rows;
    return stage->values;
}

/* The rows that the trips read or store. */
static hpf_range rows_touched(const hpf_use *use, hpf_range trips) {
    return hpf_term_over(
        (hpf_term){0, use->slots[0].reach.scale, use->rolling.begin, use->rolling.end - 1, 1}, trips);
}

/* Brings in the rows up to `rows.end`, and drops those before `rows.begin` if it needs their room. */
static void roll(hpf_stage *stage, const hpf_use *use, hpf_range rows) {
    rows = hpf_range_meet(rows, stage->rows);
    if (hpf_range_is_empty(rows) || rows.end <= stage->held_end)
        return;
    if (rows.end - stage->first_row > stage->room) {
        size_t row_size = (size_t)(stage->frame.strides[0] * use->element);
        size_t dropped = (size_t)(rows.begin - stage->first_row) * row_size;
        if (stage->held_end > rows.begin)
            memmove(stage->memory.items, stage->memory.items + dropped,
                    (size_t)(stage->held_end - rows.begin) * row_size);
        stage->frame.base -= dropped;
        stage->first_row = rows.begin;
    }
    rows.begin = hpf_max(rows.begin, stage->held_end);
    const hpf_range fresh = {rows.begin, hpf_min(rows.end, stage->tail_begin)};
    const hpf_range saved = {hpf_max(rows.begin, stage->tail_begin), rows.end};
    copy_values(use, &stage->frame, &use->frame, in_rows(stage, fresh));
    copy_values(use, &stage->frame, &stage->tail, in_rows(stage, saved));
    stage->held_end = rows.end;
}

void hpf_stage_start(hpf_stage *stage, const hpf_use *use, const hpf_block *block) {
    hpf_range box[HPF_MAX_RANK];
    hpf_trips_box(&block->trips, block->part->depth, box);
    hpf_use_values(use, box, stage->values);
    hpf_range all = stage->rows = stage->values[0], touched = rows_touched(use, box[0]);
    hpf_index distance = hpf_range_size(use->rolling) - 1;
    hpf_index tile =
        hpf_min(block->part->limits[0], hpf_range_size(box[0])) * hpf_abs(use->slots[0].reach.scale);

    /* With spare room for a few tiles, few rows are ever moved back to the start. */
    stage->room = hpf_min(distance + hpf_max(tile, 3 * distance), hpf_range_size(all));
    stage->first_row = all.begin;
    stage->held_end = all.begin;
    stage->tail_begin = hpf_max(touched.end - distance, all.begin);
    hpf_range window = {all.begin, all.begin + stage->room}, tail = {stage->tail_begin, all.end};
    size_t size = lay_out(use, in_rows(stage, window), NULL, &stage->frame);
    hpf_buffer_aligned(&stage->memory, size + lay_out(use, in_rows(stage, tail), NULL, &stage->tail));
    lay_out(use, in_rows(stage, window), stage->memory.items, &stage->frame);
    lay_out(use, in_rows(stage, tail), stage->memory.items + size, &stage->tail);
    copy_values(use, &stage->tail, &use->frame, in_rows(stage, tail));
    roll(stage, use, (hpf_range){touched.begin, touched.begin + distance + 1});
}

static const hpf_frame *copy_tile(hpf_stage *stage, const hpf_use *use, const hpf_range box[]) {
    hpf_range values[HPF_MAX_RANK];
    hpf_use_values(use, box, values);
    size_t size = lay_out(use, values, NULL, &stage->frame);
    if (size > LARGEST_TILE_COPY || hpf_range_size(values[use->slot_count - 1]) * use->element < LINE)
        return &use->frame;
    hpf_buffer_aligned(&stage->memory, size);
    lay_out(use, values, stage->memory.items, &stage->frame);
    copy_values(use, &stage->frame, &use->frame, values);
    return &stage->frame;
}

const hpf_frame *hpf_stage_frame(hpf_stage *stage, const hpf_use *use, const hpf_range box[]) {
    if (use->copy == HPF_WHOLE_COPY)
        return &use->copy_frame;
    if (use->copy == HPF_TILE_COPY)
        return copy_tile(stage, use, box);
    roll(stage, use, rows_touched(use, box[0]));
    return &stage->frame;
}
