/* Making layouts from directives, for any number of processors. One thread calls at a time. Each layout comes
 * with a reference for the caller. */
#ifndef HPF_LAYOUT_CREATE_H
#define HPF_LAYOUT_CREATE_H

#include "layout/layout.h"
#include <hpf/mapping.h>

static inline bool hpf_format_has_table(const hpf_format *format) {
    return format->hpf_kind == HPF_GEN_BLOCK || format->hpf_kind == HPF_INDIRECT;
}

/* Why the format cannot deal out this extent, or NULL if it can. Tables here are plain memory. */
const char *hpf_format_fault(const hpf_format *format, hpf_index extent);

/* The grid of exactly `processors` that is nearest to the requested extents, which are positive or
 * HPF_DERIVED. Derived extents are as equal as they can be, the larger first. */
void hpf_grid_choose(int processors, int rank, const hpf_index requested[], int grid[]);

/* The formats have no fault. `onto` has rank 0, or an extent for each format that is not HPF_WHOLE. */
const hpf_layout *hpf_layout_distribute(int rank, const hpf_index extents[], const hpf_format formats[],
                                        const hpf_arrangement *onto, int processors);

/* Whether a subscript stays below `limit`, and not below 0, for an array of these extents. */
bool hpf_alignment_fits(hpf_alignment alignment, const hpf_index extents[], hpf_index limit);

/* There is an alignment for each dimension of the target. Elements that fall outside it still get an owner.
 * A dimension that is named twice follows the first distributed dimension that names it. */
const hpf_layout *hpf_layout_align(int rank, const hpf_index extents[], const hpf_layout *target,
                                   const hpf_alignment alignments[]);

/* The layout with other extents, and the same owners for the elements that both have. */
const hpf_layout *hpf_layout_resize(const hpf_layout *layout, const hpf_index extents[]);

/* The layout with a distributed dimension 0 of another extent, which `format` deals out anew. */
const hpf_layout *hpf_layout_deal_rows(const hpf_layout *layout, hpf_index rows, const hpf_format *format);

#endif
