/* Only lines that are solved side by side may store ahead: all dependences run along one level. So a stage
 * holds whole lines, and whatever a process has of a line is the newest once the one before it has finished
 * the stage. */
#include "sweep/pipeline.h"

static bool is_written(const hpf_use *use) { return use->place != HPF_UNUSED && hpf_use_is_written(use); }

static bool depends_only_along(const hpf_sweep *sweep, int depth, int level) {
    for (int k = 0; k < sweep->hpf_count * depth; k++)
        if (k % depth != level && sweep->hpf_distances[k] != 0)
            return false;
    return !(sweep->hpf_flags & HPF_RELAY);
}

/* By how many indices a divided dimension leads the home's, which must lie alike; or else -1. */
static hpf_index lead_of(const hpf_use *use, int dim) {
    const hpf_home *home = &use->part->home;
    const hpf_term term = use->dims[dim];
    const hpf_dimension own = use->layout->dims[dim];
    for (int k = 0; k < home->layout->rank; k++) {
        const hpf_dimension other = home->layout->dims[k];
        if (hpf_dim_is_divided(home->layout, k) && hpf_terms_move_alike(term, home->dims[k]) &&
            term.level >= 0 && hpf_term_is_exact(term) && hpf_abs(term.scale) == 1 &&
            own.scale == other.scale && own.offset == other.offset && own.extent == other.extent &&
            use->layout->axes[own.axis] == home->layout->axes[other.axis])
            return hpf_max((term.low - home->dims[k].low) * term.scale, -1);
    }
    return -1;
}

/* Whether all stores of an iteration to the array lie in the lines of one trip of the level. */
static bool keeps_to_line(const hpf_plan *plan, const hpf_use *use, int level) {
    HPF_EACH_USE(other, plan)
        for (int dim = 0; is_written(other) && other->twin == use->twin && dim < use->layout->rank; dim++) {
            const hpf_term a = use->dims[dim], b = other->dims[dim];
            if (!hpf_terms_move_alike(a, b) ||
                (a.level >= 0 && a.level == level && (a.low != b.low || !hpf_term_is_exact(b))))
                return false;
        }
    return true;
}

bool hpf_ahead_allow(hpf_pipeline *pipeline, const hpf_plan *plan, const hpf_sweep *sweep) {
    HPF_EACH_USE(use, plan) {
        if (!is_written(use) || use->place != HPF_SHADOWED)
            continue;
        if (!pipeline->exchanges || !depends_only_along(sweep, plan->depth, pipeline->along) ||
            !keeps_to_line(plan, use, pipeline->cut))
            return false;
        for (int dim = 0; dim < use->layout->rank; dim++) {
            const hpf_index lead = hpf_dim_is_divided(use->layout, dim) ? lead_of(use, dim) : 0;
            if (lead < 0 || (lead > 0 && use->dims[dim].level != pipeline->along))
                return false;
            pipeline->ahead = hpf_max(pipeline->ahead, lead);
        }
        pipeline->reach[pipeline->along] = hpf_max(pipeline->reach[pipeline->along], pipeline->ahead);
    }
    return true;
}

bool hpf_ahead_box(const hpf_pipeline *pipeline, const hpf_plan *plan, int process, hpf_range box[]) {
    if (pipeline->ahead == 0)
        return hpf_pipeline_box(plan, process, box);
    hpf_part longer = *plan->parts;
    longer.box[pipeline->along].end += pipeline->ahead;
    HPF_AUTO_TRIPS hpf_trips trips;
    if (!hpf_part_iterations(&longer, process, 0, &trips))
        return false;
    hpf_trips_box(&trips, plan->depth, box);
    return true;
}

bool hpf_ahead_keep_held(const hpf_plan *plan, const hpf_use *written, int process, hpf_range elements[]) {
    const hpf_layout *layout = written->layout;
    int coordinates[HPF_MAX_RANK];
    hpf_range trips[HPF_MAX_RANK];
    const bool has_trips = hpf_pipeline_box(plan, process, trips);
    hpf_layout_coordinates(layout, process, coordinates);
    for (int dim = 0; dim < layout->rank; dim++) {
        hpf_range held = hpf_dim_hull(layout, dim, hpf_dim_coordinate(layout, dim, coordinates));
        HPF_EACH_USE(use, plan)
            if (has_trips && use->place == HPF_SHADOWED && use->twin == written->twin)
                held = hpf_range_hull(held, hpf_use_indices(use, dim, trips));
        elements[dim] = hpf_range_meet(elements[dim], held);
    }
    return !hpf_box_is_empty(elements, layout->rank);
}
