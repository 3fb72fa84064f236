/* How a template dimension is dealt out along one axis of the grid. Private to layout/.
 *
 * Every integer has an owner, also outside the template: cyclic axes go on in their rhythm, and the others
 * extend their first and last owners. So an array may have more elements than its directive provides for. */
#ifndef HPF_AXIS_H
#define HPF_AXIS_H

#include "layout/layout.h"
#include <hpf/mapping.h>

/* Beyond every template index, with room to add one to it. */
#define HPF_FAR ((hpf_index)1 << 61)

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
/* HPF_BLOCK and HPF_GEN_BLOCK: the first template index of a coordinate, or -HPF_FAR or HPF_FAR. */
hpf_index hpf_axis_start(const hpf_axis *axis, int coordinate);

#endif
