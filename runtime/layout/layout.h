/* Who owns which elements. Index arithmetic only: no messages and no threads, and any function can pose as
 * any processor of any number. */
#ifndef HPF_LAYOUT_H
#define HPF_LAYOUT_H

#include "layout/runs.h"

/* One axis of the processor grid with the template dimension that is dealt out along it. Interned: equal
 * axes are the same pointer. Only layout/ knows the formats. */
typedef struct hpf_axis hpf_axis;

/* Index i of the dimension lies at scale * i + offset of its axis's template dimension. */
typedef struct {
    hpf_index extent;
    int axis; /* -1: not distributed */
    hpf_index scale, offset;
} hpf_dimension;

/* Immutable and interned: equal layouts are the same pointer. Processors are numbered row-major over the
 * axes, and those past the grid's size own nothing. Every element has exactly one owner. Along an axis that
 * no dimension uses, the array lies at coordinate pinned[axis]. That is 0 for a replicated array, whose
 * other copies are the gathered windows of its readers. */
typedef struct hpf_layout {
    int rank;
    hpf_dimension dims[HPF_MAX_RANK];
    hpf_index extents[HPF_MAX_RANK]; /* those of the dimensions, as a list */
    int axis_count;
    const hpf_axis *axes[HPF_MAX_RANK];
    int grid[HPF_MAX_RANK];
    int pinned[HPF_MAX_RANK];         /* -1 where a dimension uses the axis */
    bool is_replicated[HPF_MAX_RANK]; /* along the axis */
    unsigned long id;                 /* never reused: the key for whatever outlives a reference */
} hpf_layout;

const hpf_layout *hpf_layout_retain(const hpf_layout *layout);
void hpf_layout_release(const hpf_layout *layout);

/* Returns false for a processor outside the grid. */
bool hpf_layout_coordinates(const hpf_layout *layout, int processor, int coordinates[]);
/* The same, and false too for one at which the array does not lie, along an axis that no dimension uses. */
bool hpf_layout_covers(const hpf_layout *layout, int processor, int coordinates[]);
int hpf_layout_processor(const hpf_layout *layout, const int coordinates[]);
int hpf_layout_owner(const hpf_layout *layout, const hpf_index index[]);
/* The processor's coordinate for each dimension, as the functions below take it. Returns whether it owns any
 * element. hpf_layout_holder is the inverse. */
bool hpf_layout_place(const hpf_layout *layout, int processor, int by_dim[]);
int hpf_layout_holder(const hpf_layout *layout, const int by_dim[]);
/* The elements in one index of dimension `dim`. */
hpf_index hpf_layout_stride(const hpf_layout *layout, int dim);
/* Whether every dimension that is divided is contiguous. */
bool hpf_layout_is_in_blocks(const hpf_layout *layout);

/* In the rest, `coordinate` is along the dimension's axis, and 0 for a dimension that is not distributed. */

/* Whether every coordinate owns one range of indices, in increasing positions. */
bool hpf_dim_is_contiguous(const hpf_layout *layout, int dim);
int hpf_dim_owner(const hpf_layout *layout, int dim, hpf_index index);
/* Coordinates that include the owners of `indices`; tight for a contiguous dimension. */
hpf_range hpf_dim_owners(const hpf_layout *layout, int dim, hpf_range indices);
/* The least range that holds the coordinate's indices. */
hpf_range hpf_dim_hull(const hpf_layout *layout, int dim, int coordinate);
hpf_index hpf_dim_count(const hpf_layout *layout, int dim, int coordinate);
/* The position of an index among its owner's, which count from 0 in increasing order of index. */
hpf_index hpf_dim_position(const hpf_layout *layout, int dim, hpf_index index);
/* The range around `index` that has one owner and consecutive positions. */
hpf_range hpf_dim_segment(const hpf_layout *layout, int dim, hpf_index index);
/* The owner, the position and the segment at once, for the price of one. */
typedef struct {
    int owner;
    hpf_index position;
    hpf_range segment;
} hpf_spot;
hpf_spot hpf_dim_locate(const hpf_layout *layout, int dim, hpf_index index);
/* The coordinate's indices with their positions, in few runs. */
hpf_runs hpf_dim_runs(const hpf_layout *layout, int dim, int coordinate);

static inline hpf_range hpf_dim_range(const hpf_layout *layout, int dim) {
    return (hpf_range){0, layout->dims[dim].extent};
}

/* Whether the dimension has more than one coordinate. */
static inline bool hpf_dim_is_divided(const hpf_layout *layout, int dim) {
    return layout->dims[dim].axis >= 0 && layout->grid[layout->dims[dim].axis] > 1;
}

static inline int hpf_dim_coordinate(const hpf_layout *layout, int dim, const int coordinates[]) {
    return layout->dims[dim].axis < 0 ? 0 : coordinates[layout->dims[dim].axis];
}

#endif
