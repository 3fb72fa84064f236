/* Finding the reads of a sweep that see nothing in their shadows but what the sweep itself sends there. */
#include "sweep/pipeline.h"

static bool lies_within(hpf_term term, hpf_term other) {
    return hpf_terms_move_alike(term, other) && term.low >= other.low && term.high <= other.high;
}

/* Whether the term names what the written one did a few trips before, or else an index that is local. */
static bool trails(const hpf_pipeline *pipeline, const hpf_use *written, int dim, hpf_term term) {
    const hpf_term lead = written->dims[dim];
    if (lead.level < 0 || !hpf_terms_move_alike(term, lead) || !hpf_term_is_exact(term) ||
        !hpf_term_is_exact(lead) || lead.divisor != 1 || (lead.low - term.low) % lead.scale != 0)
        return false;
    for (int other = 0; other < written->layout->rank; other++)
        if (other != dim && written->dims[other].level == lead.level)
            return false;
    const hpf_index trips = (lead.low - term.low) / lead.scale;
    if (trips < 1 || trips > pipeline->reach[lead.level])
        return false;
    /* The first trips read what no trip stores. */
    const hpf_index last = written->layout->dims[dim].extent - 1;
    return hpf_dim_owner(written->layout, dim, hpf_max(hpf_min(term.low, last), 0)) ==
           hpf_dim_owner(written->layout, dim,
                         hpf_max(hpf_min(lead.low + (trips - 1) * lead.scale, last), 0));
}

static bool is_fed_by(const hpf_pipeline *pipeline, const hpf_use *written, const hpf_term dims[]) {
    int strays = 0;
    bool is_local = true, is_fed = true;
    for (int dim = 0; dim < written->layout->rank; dim++) {
        if (lies_within(dims[dim], written->dims[dim]))
            continue;
        is_local &= !hpf_dim_is_divided(written->layout, dim);
        is_fed &= trails(pipeline, written, dim, dims[dim]);
        strays++;
    }
    return is_local || (is_fed && strays == 1);
}

static bool is_fresh(const hpf_pipeline *pipeline, const hpf_plan *plan, const hpf_use *use, int reference) {
    hpf_term dims[HPF_MAX_RANK];
    hpf_use_reference(use, reference, use->part->box, dims);
    HPF_EACH_USE(written, plan)
        if (written->twin == use->twin && written->place == HPF_LOCAL && hpf_use_is_written(written) &&
            is_fed_by(pipeline, written, dims))
            return true;
    return false;
}

void hpf_sweep_spare_fetches(const hpf_pipeline *pipeline, const hpf_plan *plan) {
    HPF_EACH_USE(use, plan) {
        bool is_spared = use->place == HPF_SHADOWED && !hpf_use_is_written(use) && use->mark_count > 0;
        for (int r = 0; is_spared && r < use->references; r++)
            is_spared = is_fresh(pipeline, plan, use, r);
        if (is_spared)
            use->mark_count = 0;
    }
}
