/* Seeded random loop nests over a few arrays, and what their subscripts mean, value by value. */
#ifndef HPF_TEST_RANDOM_NESTS_H
#define HPF_TEST_RANDOM_NESTS_H

#include "random_mappings.h"
#include <hpf/loop.h>

enum { ARRAYS = 3, VIEWS = 4, RANK = 3, REFERENCES = 3, MOST_ELEMENTS = 1024 };

typedef struct {
    int rank;
    hpf_index extents[RANK], size;
} array_shape;

typedef struct {
    int array;
    hpf_index root;          /* in elements */
    hpf_index extents[RANK]; /* that the subscripts must keep to; 0 for one that may run on */
    hpf_subscript subscripts[RANK];
    hpf_index offsets[REFERENCES * RANK];
} view_model;

typedef struct {
    hpf_nest nest;
    hpf_level levels[RANK];
    hpf_view views[VIEWS];
    view_model models[VIEWS];
    int homes[VIEWS];
    hpf_index iterations;
} nest_model;

static inline bool one_in(int n) { return pick(1, n) == 1; }

/* Mostly alike, since only arrays that lie alike are used in place. */
static inline void pick_shapes(array_shape shapes[]) {
    static const hpf_index longest[] = {0, 120, 26, 8};
    for (int a = 0; a < ARRAYS; a++) {
        bool alike = a > 0 && !one_in(4);
        shapes[a].rank = alike ? shapes[0].rank : (int)pick(1, RANK);
        shapes[a].size = 1;
        for (int dim = 0; dim < shapes[a].rank; dim++) {
            shapes[a].extents[dim] =
                alike ? shapes[0].extents[dim] + one_in(6) : pick(1, longest[shapes[a].rank]);
            shapes[a].size *= shapes[a].extents[dim];
        }
    }
}

static inline hpf_subscript pick_subscript(const nest_model *n, int usual_level, hpf_index extent) {
    hpf_subscript s = {.hpf_level = one_in(5) ? pick(-1, n->nest.hpf_depth - 1) : usual_level,
                       .hpf_scale = 1};
    if (s.hpf_level >= n->nest.hpf_depth || s.hpf_level < 0) {
        s.hpf_level = -1;
        s.hpf_low = pick(0, extent - 1);
        s.hpf_high = one_in(2) ? s.hpf_low : pick(s.hpf_low, extent - 1);
        return one_in(6) ? (hpf_subscript){.hpf_flags = HPF_ANY, .hpf_level = -1, .hpf_high = extent - 1} : s;
    }
    s.hpf_scale = one_in(6) ? (one_in(2) ? -1 : pick(2, 3)) : 1;
    s.hpf_low = (s.hpf_scale < 0 ? extent - 1 : 0) + (one_in(3) ? pick(-2, 2) : 0);
    s.hpf_high = s.hpf_low + (one_in(10) ? pick(1, 3) : 0);
    s.hpf_divisor = pick(2, 3);
    s.hpf_modulus = one_in(5) ? pick(1, extent) : extent;
    s.hpf_flags = one_in(12) ? HPF_DIVIDE : one_in(9) ? HPF_MODULO : 0;
    if (s.hpf_flags == 0 && s.hpf_low == s.hpf_high && one_in(12)) {
        s.hpf_flags = HPF_SELECT;
        s.hpf_from = pick(0, 1);
        s.hpf_to = extent - pick(1, 2);
        s.hpf_else_scale = pick(0, 1);
        s.hpf_else_offset = s.hpf_else_scale ? 0 : pick(0, extent - 1);
    }
    return s;
}

static inline void pick_references(hpf_view *view, view_model *m) {
    view->hpf_references = view->hpf_flags & HPF_WRITES ? 1 : (int)pick(1, REFERENCES);
    for (int k = 0; k < view->hpf_rank; k++) {
        hpf_subscript *s = &m->subscripts[k];
        if (s->hpf_low == s->hpf_high && !(s->hpf_flags & (HPF_DIVIDE | HPF_ANY)) && one_in(2))
            s->hpf_flags |= HPF_BY_TRIP;
        for (int r = 0; r < view->hpf_references; r++)
            m->offsets[r * view->hpf_rank + k] =
                s->hpf_flags & (HPF_BY_TRIP | HPF_ANY) || !one_in(3) ? 0 : pick(-1, 1);
    }
    if (one_in(2))
        m->subscripts[view->hpf_rank - 1].hpf_flags |= HPF_UNIT;
}

/* A view of the whole array, of one row, or of all elements in one line. */
static inline void pick_view(nest_model *n, int v, const array_shape shapes[]) {
    view_model *m = &n->models[v];
    hpf_view *view = &n->views[v];
    m->array = (int)pick(0, ARRAYS - 1);
    const array_shape *shape = &shapes[m->array];
    int skipped = shape->rank > 1 && one_in(10);
    bool line = one_in(14), flat = one_in(10);
    *view = (hpf_view){.hpf_element = sizeof(long),
                       .hpf_flags = (v == 0 || one_in(6) ? HPF_WRITES : 0) | (flat ? HPF_FLAT : 0),
                       .hpf_rank = line ? 1 : shape->rank - skipped,
                       .hpf_subscripts = m->subscripts,
                       .hpf_offsets = m->offsets};
    view->hpf_flags |= view->hpf_flags & HPF_WRITES && one_in(2) ? 0 : HPF_READS;
    hpf_index stride = 1;
    for (int k = view->hpf_rank - 1; k >= 0; k--) {
        hpf_index extent = line ? shape->size : shape->extents[k + skipped];
        m->subscripts[k] = pick_subscript(n, k, extent);
        m->subscripts[k].hpf_stride = stride;
        m->extents[k] = k == 0 || flat ? 0 : extent;
        stride *= extent;
    }
    m->root = skipped && !line ? pick(0, shape->extents[0] - 1) * stride : 0;
    if (one_in(10))
        m->root = pick(0, shape->size - 1);
    pick_references(view, m);
}

static inline void pick_nest(nest_model *n, const array_shape shapes[]) {
    *n = (nest_model){.nest = {.hpf_flags = HPF_USES_VIEWS,
                               .hpf_depth = one_in(4) ? (int)pick(1, RANK) : shapes[0].rank,
                               .hpf_levels = n->levels,
                               .hpf_view_count = (int)pick(1, VIEWS),
                               .hpf_views = n->views,
                               .hpf_homes = n->homes},
                      .iterations = 1};
    for (int level = 0; level < n->nest.hpf_depth; level++) {
        hpf_index extent = level < shapes[0].rank ? shapes[0].extents[level] : 3,
                  step = one_in(6) ? pick(2, 3) : 1;
        hpf_index low = pick(0, hpf_min(2, extent - 1)), high = hpf_max(low, extent - 1 - pick(0, 2));
        int dense = one_in(2) ? HPF_DENSE : 0;
        if (one_in(5))
            hpf_level_set(&n->levels[level], high, low, -step, HPF_GREATER_EQUAL | dense, NULL);
        else
            hpf_level_set(&n->levels[level], low, high, step, HPF_LESS_EQUAL | dense, NULL);
        n->iterations *= n->levels[level].hpf_trips;
    }
    for (int v = 0; v < n->nest.hpf_view_count; v++)
        pick_view(n, v, shapes);
    n->nest.hpf_home_count = one_in(10) ? 0 : 1;
    n->homes[0] = one_in(3) ? (int)pick(0, n->nest.hpf_view_count - 1) : 0;
}

static inline void indices_of(const nest_model *n, hpf_index iteration, hpf_index indices[]) {
    for (int level = n->nest.hpf_depth - 1; level >= 0; iteration /= n->levels[level--].hpf_trips)
        indices[level] =
            n->levels[level].hpf_first + iteration % n->levels[level].hpf_trips * n->levels[level].hpf_step;
}

static inline hpf_index iteration_of(const nest_model *n, const hpf_index indices[]) {
    hpf_index iteration = 0;
    for (int level = 0; level < n->nest.hpf_depth; level++)
        iteration = iteration * n->levels[level].hpf_trips +
                    (indices[level] - n->levels[level].hpf_first) / n->levels[level].hpf_step;
    return iteration;
}

/* Of a subscript's range, an iteration takes one value, which `choice` picks. */
static inline hpf_index value_of(const hpf_subscript *s, const hpf_index indices[], hpf_index choice) {
    hpf_index i = s->hpf_level < 0 ? 0 : indices[s->hpf_level];
    if (s->hpf_flags & HPF_SELECT && (i < s->hpf_from || i > s->hpf_to))
        return s->hpf_else_scale * i + s->hpf_else_offset;
    hpf_index value = s->hpf_scale * i + s->hpf_low + choice % (s->hpf_high - s->hpf_low + 1);
    return s->hpf_flags & HPF_DIVIDE   ? value / s->hpf_divisor
           : s->hpf_flags & HPF_MODULO ? value % s->hpf_modulus
                                       : value;
}

/* The offset in its array of the element that a reference names, or -1 if there is none. */
static inline hpf_index element_named(const nest_model *n, const array_shape shapes[], int v, int reference,
                                      hpf_index iteration, hpf_index values[]) {
    const view_model *m = &n->models[v];
    hpf_index indices[RANK], offset = m->root;
    indices_of(n, iteration, indices);
    for (int k = 0, rank = n->views[v].hpf_rank; k < rank; k++) {
        values[k] = value_of(&m->subscripts[k], indices, iteration * 7 / 3 + reference + k) +
                    m->offsets[reference * rank + k];
        if (m->extents[k] > 0 && (values[k] < 0 || values[k] >= m->extents[k]))
            return -1;
        offset += values[k] * m->subscripts[k].hpf_stride;
    }
    return offset >= 0 && offset < shapes[m->array].size ? offset : -1;
}

#endif
