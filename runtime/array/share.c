/* The index arithmetic between offsets in an array, positions in a share, and a section's memory. */
#include "array/share.h"

size_t hpf_offset_split(const hpf_array *array, size_t offset, hpf_index index[]) {
    const hpf_layout *layout = array->layout;
    size_t rest = offset / array->element;
    for (int d = layout->rank - 1; d > 0; d--) {
        index[d] = (hpf_index)(rest % (size_t)layout->dims[d].extent);
        rest /= (size_t)layout->dims[d].extent;
    }
    index[0] = (hpf_index)rest;
    return offset % array->element;
}

static hpf_stretch find_stretch(const hpf_array *array, size_t offset) {
    const hpf_layout *layout = array->layout;
    hpf_index index[HPF_MAX_RANK];
    int coordinates[HPF_MAX_RANK];
    memcpy(coordinates, layout->pinned, sizeof coordinates);

    const size_t within = hpf_offset_split(array, offset, index);
    hpf_stretch stretch = {.position = within, .before = within, .after = array->element - within};
    size_t stride = array->element; /* of dimension d, in the owner's share */
    bool widens = true;             /* the stretch holds the dimensions after d whole */
    for (int d = layout->rank - 1; d >= 0; d--) {
        const hpf_dimension *dim = &layout->dims[d];
        hpf_spot spot = {.position = index[d], .segment = {0, dim->extent}};
        hpf_index count = dim->extent;
        if (dim->axis >= 0) {
            spot = hpf_dim_locate(layout, d, index[d]);
            coordinates[dim->axis] = spot.owner;
            if (d > 0)
                count = hpf_dim_count(layout, d, spot.owner);
        }
        if (widens) {
            stretch.before += (size_t)(index[d] - spot.segment.begin) * stride;
            stretch.after += (size_t)(spot.segment.end - index[d] - 1) * stride;
            widens = spot.segment.end - spot.segment.begin == dim->extent;
        }
        stretch.position += (size_t)spot.position * stride;
        stride *= (size_t)count;
    }
    stretch.owner = hpf_layout_processor(layout, coordinates);
    return stretch;
}

/* A thread's last answer for each of a few layouts. It serves the rest of its stretch, in every array that
 * lies alike. */
typedef struct {
    unsigned long layout_id;
    size_t element, begin, size, position;
    int owner;
} known_stretch;

hpf_stretch hpf_share_locate(const hpf_array *array, size_t offset) {
    static __thread known_stretch recent[4];
    known_stretch *known = &recent[array->layout->id % (sizeof recent / sizeof *recent)];
    const size_t before = offset - known->begin;
    if (before < known->size && known->layout_id == array->layout->id && known->element == array->element)
        return (hpf_stretch){known->owner, known->position + before, before, known->size - before};
    const hpf_stretch stretch = find_stretch(array, offset);
    *known = (known_stretch){.layout_id = array->layout->id,
                             .element = array->element,
                             .begin = offset - stretch.before,
                             .size = stretch.before + stretch.after,
                             .position = stretch.position - stretch.before,
                             .owner = stretch.owner};
    return stretch;
}

size_t hpf_share_size(const hpf_array *array, int process) {
    const hpf_layout *layout = array->layout;
    int by_dim[HPF_MAX_RANK];
    if (!hpf_layout_place(layout, process, by_dim))
        return 0;
    size_t size = array->element;
    for (int d = 0; d < layout->rank; d++)
        size *= (size_t)hpf_dim_count(layout, d, by_dim[d]);
    return size;
}

/* How many of the coordinate's indices are less than `index`. */
static hpf_index count_below(const hpf_layout *layout, int dim, int coordinate, hpf_index index) {
    const hpf_range hull = hpf_dim_hull(layout, dim, coordinate);
    for (hpf_index i = hpf_max(index, hull.begin); i < hull.end; i = hpf_dim_segment(layout, dim, i).end)
        if (hpf_dim_owner(layout, dim, i) == coordinate)
            return hpf_dim_position(layout, dim, i);
    return hpf_dim_count(layout, dim, coordinate);
}

size_t hpf_share_below(const hpf_array *array, size_t offset) {
    const hpf_layout *layout = array->layout;
    size_t stride = hpf_share_size(array, hpf_process_rank());
    if (stride == 0 || offset == array->size)
        return stride;

    hpf_index index[HPF_MAX_RANK];
    int by_dim[HPF_MAX_RANK];
    const size_t within = hpf_offset_split(array, offset, index);
    hpf_layout_place(layout, hpf_process_rank(), by_dim);
    size_t below = 0;
    for (int d = 0; d < layout->rank; d++) {
        const int coordinate = by_dim[d];
        stride /= (size_t)array->section.owned[d];
        below += (size_t)count_below(layout, d, coordinate, index[d]) * stride;
        if (hpf_dim_owner(layout, d, index[d]) != coordinate)
            return below;
    }
    return below + within;
}

hpf_reach hpf_share_reach(const hpf_array *array, size_t position) {
    const hpf_section *section = &array->section;
    int dense = array->layout->rank - 1; /* from this dimension on, no shadow or padding comes between */
    hpf_index elements = section->owned[dense];
    while (dense > 0 && section->strides[dense - 1] == elements)
        elements *= section->owned[--dense];
    const size_t length = (size_t)elements * array->element;
    if (dense == 0)
        return (hpf_reach){section->origin + position, position, length - position};

    hpf_index rest = (hpf_index)(position / length), start = 0;
    for (int d = dense - 1; d > 0; d--) {
        start += rest % section->owned[d] * section->strides[d];
        rest /= section->owned[d];
    }
    start += rest * section->strides[0];
    const size_t before = position % length;
    return (hpf_reach){section->origin + (size_t)start * array->element + before, before, length - before};
}

void hpf_share_copy(const hpf_array *array, size_t position, hpf_direction way, const void *memory,
                    size_t size) {
    for (size_t done = 0, part; done < size; done += part) {
        const hpf_reach reach = hpf_share_reach(array, position + done);
        char *const outside = (char *)memory + done;
        part = hpf_least(reach.after, size - done);
        memcpy(way == HPF_TO_SECTION ? reach.memory : outside, way == HPF_TO_SECTION ? outside : reach.memory,
               part);
    }
}

void hpf_image_copy(const hpf_array *array, size_t offset, hpf_direction way, const void *image,
                    size_t size) {
    for (size_t done = 0, part; done < size; done += part) {
        const hpf_stretch stretch = hpf_share_locate(array, offset + done);
        part = hpf_least(stretch.after, size - done);
        if (stretch.owner == hpf_process_rank())
            hpf_share_copy(array, stretch.position, way, (const char *)image + done, part);
    }
}
