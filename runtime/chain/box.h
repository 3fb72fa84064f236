/* Boxes of trips, with a range for each level. */
#ifndef HPF_CHAIN_BOX_H
#define HPF_CHAIN_BOX_H

#include "loop/term.h"

/* All zeros is an empty box. */
typedef struct {
    int depth;
    hpf_range levels[HPF_MAX_RANK];
} hpf_box;

enum { HPF_MOST_PIECES = 2 * HPF_MAX_RANK };

static inline hpf_box hpf_box_of(int depth, const hpf_range levels[]) {
    hpf_box box = {.depth = depth};
    for (int level = 0; level < depth; level++)
        box.levels[level] = levels[level];
    return box;
}

static inline hpf_index hpf_box_size(const hpf_box *box) {
    hpf_index size = box->depth > 0;
    for (int level = 0; level < box->depth; level++)
        size *= hpf_range_size(box->levels[level]);
    return size;
}

static inline hpf_box hpf_box_meet(hpf_box box, const hpf_box *other) {
    for (int level = 0; level < box.depth; level++)
        box.levels[level] = hpf_range_meet(box.levels[level], other->levels[level]);
    return box;
}

/* Cuts what is left of the box without the hole into disjoint pieces, and returns their number. */
static inline int hpf_box_subtract(hpf_box box, const hpf_box *hole, hpf_box pieces[HPF_MOST_PIECES]) {
    hpf_box common = hpf_box_meet(box, hole);
    if (hpf_box_size(&common) == 0) {
        pieces[0] = box;
        return hpf_box_size(&box) > 0;
    }
    int count = 0;
    for (int level = 0; level < box.depth; level++) {
        hpf_range all = box.levels[level], inner = common.levels[level];
        hpf_range sides[] = {{all.begin, inner.begin}, {inner.end, all.end}};
        for (int side = 0; side < 2; side++) {
            box.levels[level] = sides[side];
            if (!hpf_range_is_empty(sides[side]))
                pieces[count++] = box;
        }
        box.levels[level] = inner;
    }
    return count;
}

#endif
