/* The first written array is distributed anew, and the others are aligned with it. */
#include "layout/create.h"
#include "mapping/mapping.h"
#include "sweep/pipeline.h"

/* A sweep that touches less of an array than this fraction does not move it. */
enum { LEAST_PART = 4 };

typedef struct {
    hpf_array *array;
    const hpf_layout *before;
    int dim;       /* that level 0 runs along */
    hpf_term term; /* its indices */
} move;

static HPF_VECTOR(move) moves;

static bool describe_move(move *result, const hpf_plan *plan, const hpf_view *view,
                          const hpf_target *target) {
    hpf_range box[HPF_MAX_RANK];
    hpf_levels_box(plan->levels, plan->depth, box);
    hpf_use use;
    if (!target->array || !hpf_use_create(&use, view, target, plan->levels, box) || use.flat)
        return false;
    *result = (move){.array = target->array, .dim = -1};
    double part = 1;
    for (int dim = use.layout->rank - 1; dim >= 0; dim--) {
        hpf_term term = use.dims[dim];
        part *= (double)hpf_range_size(hpf_term_in(term, box)) / (double)use.layout->dims[dim].extent;
        if (term.level == 0 && hpf_term_is_exact(term) && hpf_abs(term.scale) == 1) {
            result->dim = dim;
            result->term = term;
        }
    }
    return result->dim >= 0 && part * LEAST_PART >= 1;
}

static const hpf_layout *layout_for(const move *own, const move *first) {
    const hpf_layout *now = own->array->layout;
    if (own == first) {
        hpf_format formats[HPF_MAX_RANK];
        for (int dim = 0; dim < now->rank; dim++)
            formats[dim] = (hpf_format){.hpf_kind = dim == own->dim ? HPF_BLOCK : HPF_WHOLE};
        return hpf_layout_distribute(now->rank, now->extents, formats, &(hpf_arrangement){0},
                                     hpf_process_count());
    }
    hpf_alignment alignments[HPF_MAX_RANK];
    for (int dim = 0; dim < HPF_MAX_RANK; dim++)
        alignments[dim] = (hpf_alignment){HPF_AT_CONSTANT, 0, 0};
    hpf_index scale = first->term.scale * own->term.scale;
    alignments[first->dim] = (hpf_alignment){own->dim, scale, first->term.low - scale * own->term.low};
    return hpf_layout_align(now->rank, now->extents, first->array->layout, alignments);
}

static size_t depth_of(const hpf_array *array) { return array->target ? 1 + depth_of(array->target) : 0; }

/* An array takes its followers along, so these come after it. Returns false for one that is there already
 * with other subscripts. */
static bool add_move(move new_move) {
    HPF_EACH(known, &moves)
        if (known->array == new_move.array)
            return known->dim == new_move.dim && known->term.low == new_move.term.low;
    size_t place = moves.count;
    while (place > 0 && depth_of(moves.items[place - 1].array) > depth_of(new_move.array))
        place--;
    *HPF_SPLICE(&moves, place, 0, 1) = new_move;
    return true;
}

bool hpf_sweep_remap(const hpf_plan *plan, const hpf_nest *nest, const hpf_target targets[]) {
    for (int v = 0; v < nest->hpf_view_count; v++) {
        move new_move;
        if (nest->hpf_views[v].hpf_flags & HPF_WRITES &&
            !(describe_move(&new_move, plan, &nest->hpf_views[v], &targets[v]) && add_move(new_move))) {
            moves.count = 0;
            return false;
        }
    }
    HPF_LOCK_ARRAYS(error);
    HPF_EACH(each, &moves)
        each->before = hpf_layout_retain(each->array->layout);
    HPF_EACH(each, &moves)
        hpf_array_move(each->array, layout_for(each, moves.items));
    return moves.count > 0;
}

void hpf_sweep_restore(void) {
    if (moves.count == 0)
        return;
    HPF_LOCK_ARRAYS(error);
    HPF_EACH(each, &moves)
        hpf_array_move(each->array, each->before);
    moves.count = 0;
}
