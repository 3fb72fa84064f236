/* Reading and writing a field's local elements by position, whatever their strides and type. */
#include "library/field.h"
#include "numeric/types.h"

/* Where an element is, and how many from there on lie `step` apart. */
typedef struct {
    char *memory;
    hpf_index length, step;
} stretch;

static stretch stretch_at(const hpf_field *field, hpf_index position, hpf_index most) {
    if (field->is_dense)
        return (stretch){field->origin + position * field->element, most, 1};
    int last = field->rank - 1;
    while (field->dims[last].count == 1)
        last--;
    const hpf_field_dim *row = &field->dims[last];
    const hpf_index length = hpf_min(row->count - position % row->count, most);
    hpf_index offset = 0;
    for (int dim = last; dim > 0; position /= field->dims[dim--].count)
        offset += position % field->dims[dim].count * field->dims[dim].stride;
    offset += position * field->dims[0].stride;
    return (stretch){field->origin + offset * field->element, length, row->stride};
}

void *hpf_field_target(const hpf_field *field, hpf_index position, hpf_index count, int type, void *buffer) {
    if (type != field->type)
        return buffer;
    const stretch first = stretch_at(field, position, count);
    return first.length == count && (first.step == 1 || count == 1) ? first.memory : buffer;
}

/* Between the field and dense values. Elements that are both strided and of another type take two steps. */
static void transfer(const hpf_field *field, hpf_index position, hpf_index count, int type, char *values,
                     bool writes) {
    hpf_number staged[64];
    const size_t size = type == field->type ? field->element : hpf_type_size(type);
    for (hpf_index done = 0; done < count;) {
        stretch at = stretch_at(field, position + done, count - done);
        const bool converts = type != field->type, stages = converts && at.step != 1;
        at.length = stages ? hpf_min(at.length, sizeof staged / sizeof *staged) : at.length;
        char *outside = values + done * size, *dense = stages     ? staged->bytes
                                                       : converts ? at.memory
                                                                  : outside;
        if (writes && converts)
            hpf_convert(field->type, dense, type, outside, at.length);
        if (writes && dense != at.memory)
            hpf_copy_strided(field->element, at.memory, at.step, dense, 1, at.length);
        if (!writes && dense != at.memory)
            hpf_copy_strided(field->element, dense, 1, at.memory, at.step, at.length);
        if (!writes && converts)
            hpf_convert(type, outside, field->type, dense, at.length);
        done += at.length;
    }
}

const void *hpf_field_read(const hpf_field *field, hpf_index position, hpf_index count, int type,
                           void *buffer) {
    void *values = hpf_field_target(field, position, count, type, buffer);
    if (values == buffer)
        transfer(field, position, count, type, buffer, false);
    return values;
}

void hpf_field_write(const hpf_field *field, hpf_index position, hpf_index count, int type,
                     const void *values) {
    transfer(field, position, count, type, (char *)values, true);
}

/* The positions form [planes][rows][columns]. If one side runs through memory along the rows, a tile of them
 * is copied at a time. Otherwise there is one row. */
typedef struct {
    const hpf_field *to, *from;
    hpf_index rows, columns, tile_columns;
} copy;

enum { TILE_ROWS = 64, TILE_COLUMNS = 32 };

static void copy_stretch(const copy *job, hpf_index position, hpf_index count) {
    hpf_chunk buffer;
    const int type = job->to->type;
    void *target = hpf_field_target(job->to, position, count, type, &buffer);
    const void *values = hpf_field_read(job->from, position, count, type, target);
    if (values != target || target == &buffer)
        hpf_field_write(job->to, position, count, type, values);
}

static void copy_tiles(void *context, int thread, hpf_range tiles) {
    (void)thread;
    const copy *job = context;
    const hpf_index across = hpf_ceil_div(job->columns, job->tile_columns),
                    down = hpf_ceil_div(job->rows, TILE_ROWS);
    for (hpf_index tile = tiles.begin; tile < tiles.end; tile++) {
        const hpf_index column = tile % across * job->tile_columns, first = tile / across % down * TILE_ROWS;
        for (hpf_index row = first; row < hpf_min(first + TILE_ROWS, job->rows); row++)
            copy_stretch(job, (tile / across / down * job->rows + row) * job->columns + column,
                         hpf_min(job->tile_columns, job->columns - column));
    }
}

/* The dimension along which a transposed field runs through memory, or -1. */
static int turned_dim(const hpf_field *field) {
    for (int dim = 0; !field->is_dense && dim < field->rank - 1; dim++)
        if (field->dims[dim].stride == 1 && field->dims[field->rank - 1].stride > 1)
            return dim;
    return -1;
}

void hpf_field_copy(const hpf_work *work, const hpf_field *to, const hpf_field *from) {
    if (to->held == 0)
        return;
    /* Elements that are larger than a chunk go one by one, straight from field to field. */
    copy job = {to, from, 1, to->held, hpf_max(hpf_chunk_length(to->element), 1)};
    const hpf_field *turned = turned_dim(from) >= 0 ? from : to;
    if (turned_dim(turned) >= 0) {
        job.rows = turned->dims[turned_dim(turned)].count;
        job.columns = hpf_field_count(turned, turned_dim(turned) + 1, turned->rank);
        job.tile_columns = hpf_min(job.tile_columns, TILE_COLUMNS);
    }
    const hpf_index tiles = to->held / (job.rows * job.columns) * hpf_ceil_div(job.rows, TILE_ROWS) *
                            hpf_ceil_div(job.columns, job.tile_columns);
    hpf_run_parts(hpf_work_threads(work, to->held), tiles, copy_tiles, &job);
}
