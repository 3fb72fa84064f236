/* The first written array is distributed anew, and the others are aligned with it. */
#include "sweep/blocks.h"
#include "array/record.h"
#include "layout/create.h"
#include "transport/transport.h"
#include <hpf/sweep.h>
#include <stdlib.h>

/* A sweep that touches less of an array than this fraction does not move it. */
enum { LEAST_PART = 4 };

typedef struct {
    hpf_record *record;
    const hpf_layout *before;
    int dim;       /* that level 0 runs along */
    hpf_term term; /* its indices */
} move;

static move *moves;
static size_t move_count;

static bool describe_move(move *result, const hpf_plan *plan, const hpf_view *view,
                          const hpf_target *target) {
    hpf_range box[HPF_MAX_RANK];
    for (int level = 0; level < plan->depth; level++)
        box[level] = (hpf_range){0, plan->levels[level].hpf_trips};
    hpf_use use;
    if (!target->array || !hpf_use_create(&use, view, target, plan->levels, box) || use.flat)
        return false;
    *result = (move){.record = (hpf_record *)target->array, .dim = -1};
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

static const hpf_layout *layout_for(const move *array, const move *first) {
    const hpf_layout *now = array->record->array.layout;
    hpf_index extents[HPF_MAX_RANK];
    hpf_layout_extents(now, extents);
    if (array == first) {
        hpf_format formats[HPF_MAX_RANK];
        for (int dim = 0; dim < now->rank; dim++)
            formats[dim] = (hpf_format){.hpf_kind = dim == array->dim ? HPF_BLOCK : HPF_WHOLE};
        return hpf_layout_distribute(now->rank, extents, formats, &(hpf_arrangement){0}, hpf_process_count());
    }
    hpf_alignment alignments[HPF_MAX_RANK];
    for (int dim = 0; dim < HPF_MAX_RANK; dim++)
        alignments[dim] = (hpf_alignment){HPF_AT_CONSTANT, 0, 0};
    hpf_index scale = first->term.scale * array->term.scale;
    alignments[first->dim] = (hpf_alignment){array->dim, scale, first->term.low - scale * array->term.low};
    return hpf_layout_align(now->rank, extents, first->record->array.layout, alignments);
}

static size_t depth_of(const hpf_record *record) { return record->target ? 1 + depth_of(record->target) : 0; }

/* An array takes its followers along, so these come after it. Returns false for one that is there already
 * with other subscripts. */
static bool add_move(move new_move, size_t *count) {
    for (const move *known = moves; known < moves + *count; known++)
        if (known->record == new_move.record)
            return known->dim == new_move.dim && known->term.low == new_move.term.low;
    moves = hpf_resize(moves, *count + 1, sizeof *moves);
    size_t place = (*count)++;
    for (; place > 0 && depth_of(moves[place - 1].record) > depth_of(new_move.record); place--)
        moves[place] = moves[place - 1];
    moves[place] = new_move;
    return true;
}

bool hpf_sweep_remap(const hpf_plan *plan, const hpf_nest *nest, const hpf_target targets[]) {
    size_t count = 0;
    for (int v = 0; v < nest->hpf_view_count; v++) {
        move new_move;
        if (nest->hpf_views[v].hpf_flags & HPF_WRITES &&
            !(describe_move(&new_move, plan, &nest->hpf_views[v], &targets[v]) && add_move(new_move, &count)))
            return false;
    }
    HPF_LOCK_ARRAYS(error);
    move_count = count;
    for (move *array = moves; array < moves + count; array++)
        array->before = hpf_layout_retain(array->record->array.layout);
    for (const move *array = moves; array < moves + count; array++)
        hpf_record_move(array->record, layout_for(array, moves));
    return count > 0;
}

void hpf_sweep_restore(void) {
    if (move_count == 0)
        return;
    HPF_LOCK_ARRAYS(error);
    for (const move *array = moves; array < moves + move_count; array++)
        hpf_record_move(array->record, array->before);
    move_count = 0;
}
