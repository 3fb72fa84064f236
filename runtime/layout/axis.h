/* How a template dimension is dealt out along one axis of the grid. Private to layout/.
 *
 * Every integer has an owner, also outside the template: cyclic axes go on in their rhythm, and the others
 * extend their first and last owners. So an array may have more elements than its directive provides for. */
#ifndef HPF_AXIS_H
#define HPF_AXIS_H

#include "base/hash.h"
#include "layout/layout.h"
#include <hpf/mapping.h>

/* Beyond every template index, with room to add one to it. */
#define HPF_AXIS_LIMIT ((hpf_index)1 << 61)

/* A format that gives each processor at most one block is HPF_BLOCK, however it was spelled. */
struct hpf_axis {
    int kind;
    int used;         /* coordinates from this one on own nothing */
    hpf_index length; /* of a block; HPF_INDIRECT: of the map */
    /* HPF_GEN_BLOCK: where each used coordinate's run starts. HPF_INDIRECT: see below. */
    hpf_index table[];
};

/* What one coordinate of an HPF_INDIRECT axis owns. */
typedef struct {
    hpf_range hull;
    hpf_index count;
} hpf_holding;

/* The tables of an HPF_INDIRECT axis: by coordinate, by index, and by index. Positions depend on the
 * alignment, so a dimension always lies on such an axis one to one. */
static inline hpf_holding *hpf_axis_holdings(const hpf_axis *axis) { return (hpf_holding *)axis->table; }
static inline hpf_index *hpf_axis_positions(const hpf_axis *axis) {
    return (hpf_index *)(hpf_axis_holdings(axis) + axis->used);
}
static inline int *hpf_axis_owners(const hpf_axis *axis) {
    return (int *)(hpf_axis_positions(axis) + axis->length);
}

/* These return a reference. The format is valid, and not HPF_WHOLE. */
const hpf_axis *hpf_axis_create(const hpf_format *format, hpf_index extent, int processors);
/* The HPF_INDIRECT axis on which the dimension's own indices have the owners that it has on `axis`. */
const hpf_axis *hpf_axis_compose(const hpf_axis *axis, hpf_dimension dimension);
void hpf_axis_release(const hpf_axis *axis);

int hpf_axis_owner(const hpf_axis *axis, hpf_index index);
/* HPF_BLOCK and HPF_GEN_BLOCK: the first template index of a coordinate, or -HPF_AXIS_LIMIT or
 * HPF_AXIS_LIMIT. */
hpf_index hpf_axis_start(const hpf_axis *axis, int coordinate);

/* comb.c. The indices that one coordinate owns of a cyclic dimension, under any alignment. Private to
 * layout/. */

/* The i in [0, extent) with (scale * i + offset) % period < width. `scale` and `offset` are in [0, period).
 */
typedef struct {
    hpf_index extent, scale, offset, period, width;
} hpf_comb;

hpf_comb hpf_comb_of(const hpf_axis *axis, hpf_dimension dimension, int coordinate);
/* How many of its indices are below `end`. */
hpf_index hpf_comb_count(hpf_comb comb, hpf_index end);
hpf_range hpf_comb_hull(hpf_comb comb);
/* The consecutive indices around one of its own that lie in the same block. */
hpf_range hpf_comb_tooth(hpf_comb comb, hpf_index index);
/* Appends a run for each block or for each phase of the period, whichever are fewer. */
void hpf_comb_runs(hpf_comb comb, hpf_runs *result);

/* intern.c. Pools of reference-counted objects, in which equal objects are the same pointer. Any thread may
 * call. */

typedef hpf_hash hpf_pool;

/* A zeroed object to fill in and pass to hpf_intern. */
void *hpf_intern_draft(size_t size);
/* Returns a reference to the pool's object with the same first `key_size` bytes. That is the draft itself if
 * there was none; otherwise the draft is freed. */
void *hpf_intern(hpf_pool *pool, void *draft, size_t key_size);
void hpf_intern_retain(const void *object);
/* The last reference calls `finish`, unless that is NULL, and frees the object. */
void hpf_intern_release(hpf_pool *pool, const void *object, void (*finish)(const void *object));

#endif
