/* Seeded random mappings, each with a model that finds owners by the language's formulas, element by element.
 */
#ifndef HPF_TEST_RANDOM_MAPPINGS_H
#define HPF_TEST_RANDOM_MAPPINGS_H

#include "check.h"
#include "layout/create.h"
#include <stdint.h>

/* In [low, high]; the same sequence in every run. */
static inline hpf_index pick(hpf_index low, hpf_index high) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return low + (hpf_index)((state >> 24) % (uint64_t)(high - low + 1));
}

enum { LONGEST_TABLE = 4096, MOST_LEVELS = 3 };

typedef struct {
    int rank;
    hpf_index extents[HPF_MAX_RANK];
    hpf_alignment alignments[HPF_MAX_RANK]; /* with the next level */
} model_level;

/* Level 0 is the array. Each level is aligned with the next, and the last is distributed. */
typedef struct {
    int level_count;
    model_level levels[MOST_LEVELS];
    hpf_format formats[HPF_MAX_RANK];
    int tables[HPF_MAX_RANK][LONGEST_TABLE];
    hpf_arrangement onto;
} model;

static inline void pick_shape(int rank, hpf_index extents[]) {
    static const hpf_index longest[] = {0, 150, 24, 9, 5, 4, 3, 3};
    for (int dim = 0; dim < rank; dim++)
        extents[dim] = pick(0, 40) ? pick(1, longest[rank]) : 0;
}

/* Fills in a target that holds the level. */
static inline void pick_target(model_level *level, model_level *target) {
    bool used[HPF_MAX_RANK] = {0};
    target->rank = (int)hpf_max(1, hpf_min(level->rank + pick(-1, 1), HPF_MAX_RANK));
    for (int i = 0; i < target->rank; i++) {
        int dim = (int)pick(0, level->rank - 1);
        hpf_index scale = pick(0, 1) ? 1 : pick(-4, 4), margin = pick(0, 5);
        if (used[dim] || pick(0, 7) == 0) {
            level->alignments[i] = (hpf_alignment){pick(0, 1) ? HPF_AT_CONSTANT : HPF_AT_EVERY, 0, margin};
            target->extents[i] = margin + pick(1, 4);
            continue;
        }
        used[dim] = true;
        hpf_index span = (scale < 0 ? -scale : scale) * hpf_max(level->extents[dim] - 1, 0);
        level->alignments[i] = (hpf_alignment){dim, scale, scale < 0 ? margin + span : margin};
        target->extents[i] = margin + span + pick(1, 4);
    }
}

static inline hpf_format pick_format(hpf_index extent, int table[]) {
    hpf_format format = {(int)pick(HPF_WHOLE, HPF_INDIRECT), 0, 0, table, -(int)sizeof(int)};
    hpf_index named = pick(1, 9), stretch = pick(0, 1) ? 1 : pick(2, 9), total = 0;
    if (format.hpf_kind == HPF_GEN_BLOCK) {
        for (format.hpf_length = 0; format.hpf_length < named; format.hpf_length++)
            total += table[format.hpf_length] = pick(0, 3) ? (int)pick(0, 2 * extent / named) : 0;
        table[pick(0, named - 1)] += (int)hpf_max(extent - total, 0);
    } else if (format.hpf_kind == HPF_INDIRECT) {
        for (format.hpf_length = 0; format.hpf_length < extent; format.hpf_length++)
            table[format.hpf_length] =
                format.hpf_length % stretch ? table[format.hpf_length - 1] : (int)pick(0, named - 1);
    } else if (pick(0, 2)) {
        format.hpf_sized = 1;
        format.hpf_length = pick(0, 3) ? pick(1, 6) : pick(1, extent + 2);
    }
    return format;
}

static inline void pick_model(model *result, int rank, const hpf_index extents[]) {
    result->level_count = (int)pick(1, MOST_LEVELS);
    result->levels[0].rank = rank;
    for (int dim = 0; dim < rank; dim++)
        result->levels[0].extents[dim] = extents[dim];
    for (int i = 1; i < result->level_count; i++)
        pick_target(&result->levels[i - 1], &result->levels[i]);
    const model_level *top = &result->levels[result->level_count - 1];
    bool named = pick(0, 1);
    result->onto.hpf_rank = 0;
    for (int dim = 0; dim < top->rank; dim++) {
        result->formats[dim] = pick_format(top->extents[dim], result->tables[dim]);
        if (named && result->formats[dim].hpf_kind != HPF_WHOLE)
            result->onto.hpf_extents[result->onto.hpf_rank++] = pick(0, 2) ? pick(1, 4) : HPF_DERIVED;
    }
}

static inline const hpf_layout *layout_of(const model *mapping, int processors) {
    const model_level *level = &mapping->levels[mapping->level_count - 1];
    for (int dim = 0; dim < level->rank; dim++)
        CHECK(!hpf_format_fault(&mapping->formats[dim], level->extents[dim]));
    const hpf_layout *layout =
        hpf_layout_distribute(level->rank, level->extents, mapping->formats, &mapping->onto, processors);
    while (level-- > mapping->levels) {
        const hpf_layout *target = layout;
        layout = hpf_layout_align(level->rank, level->extents, target, level->alignments);
        hpf_layout_release(target);
    }
    return layout;
}

static inline hpf_index formula(const hpf_format *format, hpf_index n, hpf_index p, hpf_index i) {
    const int *table = format->hpf_table;
    hpf_index k = format->hpf_sized ? format->hpf_length : 1, named = 0, q = 0;
    if (format->hpf_kind == HPF_BLOCK)
        return i / hpf_max(k, (n + p - 1) / p);
    if (format->hpf_kind == HPF_CYCLIC)
        return i / k % p;
    if (format->hpf_kind == HPF_GEN_BLOCK) {
        for (named = format->hpf_length; i >= table[q]; q++)
            i -= table[q];
    } else {
        q = table[i];
        for (hpf_index j = 0; j < n; j++)
            named = hpf_max(named, table[j] + 1);
    }
    return p < named ? q * p / named : q;
}

/* A replicated array lies at coordinate 0. */
static inline int model_owner(const model *mapping, const int grid[], const hpf_index element[]) {
    enum { EVERY = -1 };
    hpf_index index[MOST_LEVELS][HPF_MAX_RANK] = {{0}}, owner = 0;
    int top = mapping->level_count - 1;
    for (int dim = 0; dim < mapping->levels[0].rank; dim++)
        index[0][dim] = element[dim];
    for (int level = 0; level < top; level++)
        for (int dim = 0; dim < mapping->levels[level + 1].rank; dim++) {
            hpf_alignment with = mapping->levels[level].alignments[dim];
            hpf_index dummy = with.hpf_dim >= 0 ? index[level][with.hpf_dim] : 0;
            bool every = with.hpf_dim == HPF_AT_EVERY || (dummy == EVERY && with.hpf_scale != 0);
            index[level + 1][dim] = every ? EVERY : with.hpf_scale * dummy + with.hpf_offset;
        }
    for (int dim = 0, axis = 0; dim < mapping->levels[top].rank; dim++)
        if (mapping->formats[dim].hpf_kind != HPF_WHOLE) {
            hpf_index i = index[top][dim], p = grid[axis++];
            owner =
                owner * p +
                (i == EVERY ? 0 : formula(&mapping->formats[dim], mapping->levels[top].extents[dim], p, i));
        }
    return (int)owner;
}

static inline hpf_index element_count(const hpf_layout *layout) {
    hpf_index count = 1;
    for (int dim = 0; dim < layout->rank; dim++)
        count *= layout->dims[dim].extent;
    return count;
}

/* The element at a row-major offset. */
static inline void element_at(const hpf_layout *layout, hpf_index offset, hpf_index index[]) {
    for (int dim = layout->rank - 1; dim >= 0; offset /= layout->dims[dim--].extent)
        index[dim] = offset % layout->dims[dim].extent;
}

/* Where an element lies among its owner's. */
static inline hpf_index local_offset(const hpf_layout *layout, const hpf_index strides[],
                                     const hpf_index index[]) {
    hpf_index offset = 0;
    for (int dim = 0; dim < layout->rank; dim++)
        offset += hpf_dim_position(layout, dim, index[dim]) * strides[dim];
    return offset;
}

#endif
