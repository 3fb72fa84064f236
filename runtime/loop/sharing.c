/* Views of one array that share a window, with processes on.
 *
 * An iteration must see its own stores, so views that may name one element either all lie in the section or
 * all lie in one buffer. That buffer spans them all, but only the elements that each names travel. Apart from
 * that, a use carries another if one message for both is no larger than two.
 *
 * An element may still travel twice. Both copies leave with one value and return with one, so that is safe.
 */
#include "loop/plan.h"

/* A pivot is at most this fraction of its level. */
enum { NARROW = 4 };

static bool are_twins(const hpf_use *one, const hpf_use *other) {
    return one != other && one->twin == other->twin && one->place != HPF_UNUSED && other->place != HPF_UNUSED;
}

/* Whether no iteration names one element through both uses, which are of the same array. */
static bool are_apart(const hpf_use *one, const hpf_use *other) {
    const hpf_range *box = one->part->box;
    for (int dim = 0; dim < one->layout->rank; dim++) {
        hpf_term a = one->dims[dim], b = other->dims[dim];
        if (hpf_range_is_empty(hpf_range_meet(hpf_term_in(a, box), hpf_term_in(b, box))) ||
            (hpf_terms_move_alike(a, b) && (a.high + a.divisor <= b.low || b.high + a.divisor <= a.low)))
            return true;
    }
    return false;
}

/* Whether, in two windows, an iteration could miss its own store or have its stores applied out of order. */
static bool may_meet(const hpf_use *one, const hpf_use *other) {
    const int follows = HPF_WRITES | HPF_AFTER_STORE;
    return (one->flags | other->flags) & HPF_WRITES && one->flags & follows && other->flags & follows &&
           are_twins(one, other) && !are_apart(one, other);
}

static void share_window(hpf_use *one, hpf_use *other) {
    if (hpf_use_holder(one) == hpf_use_holder(other))
        return;
    hpf_use *holder = one->holder = one->holder ? one->holder : one, *last = holder;
    while (last->next)
        last = last->next;
    last->next = other->holder ? other->holder : other;
    for (hpf_use *use = holder; use; use = use->next) {
        use->holder = holder;
        use->flags &= ~HPF_OVERWRITES;
        use->collective = false;
    }
}

static bool are_equal(hpf_term a, hpf_term b) {
    return hpf_terms_move_alike(a, b) && a.low == b.low && a.high == b.high;
}

/* A dimension keeps its ordinals only if they mean the same to all. */
static void agree_on_orders(hpf_use *holder) {
    for (int dim = 0; dim < holder->layout->rank; dim++) {
        bool by_ordinal = true;
        HPF_EACH_SHARER(use, holder)
        by_ordinal &= use->orders[dim] == HPF_BY_ORDINAL && are_equal(use->dims[dim], holder->dims[dim]);
        for (hpf_use *use = holder; use; use = use->next)
            use->orders[dim] = by_ordinal ? HPF_BY_ORDINAL : HPF_BY_INDEX;
    }
}

bool hpf_plan_reads_old_values(const hpf_plan *plan) {
    int flags = 0;
    HPF_EACH_USE(use, plan)
        flags |= use->flags;
    return plan->flags & HPF_DEFERS || flags & HPF_OLD;
}

/* Returns whether that has taken a use out of the section, so that others may have to follow. */
static bool join_those_that_meet(hpf_use *use, const hpf_plan *plan) {
    bool has_spread = false;
    for (hpf_use *other = use->part->uses; other < use->part->uses + plan->view_count; other++) {
        if (!may_meet(use, other))
            continue;
        if (other->place != HPF_GATHERED) {
            hpf_use_gather(other);
            has_spread = true;
        }
        share_window(use, other);
    }
    return has_spread;
}

bool hpf_part_join_windows(hpf_part *part, const hpf_plan *plan) {
    hpf_use *end = part->uses + plan->view_count;
    for (bool has_spread = true; has_spread;) {
        has_spread = false;
        for (hpf_use *use = part->uses; use < end; use++)
            if (use->place == HPF_GATHERED && use->array_is_written)
                has_spread |= join_those_that_meet(use, plan);
    }
    for (hpf_use *use = part->uses; use < end; use++) {
        if (use->holder != use)
            continue;
        /* Accessors would not see the buffer. */
        if (plan->flags & (HPF_IRREGULAR_READS | HPF_IRREGULAR_WRITES) || hpf_plan_reads_old_values(plan))
            return false;
        agree_on_orders(use);
    }
    return true;
}

static void add_pivot(const hpf_use *moving, const hpf_use *resting, hpf_pivots *pivots) {
    const hpf_range *box = moving->part->box;
    for (int dim = 0; dim < moving->layout->rank; dim++) {
        const hpf_term term = moving->dims[dim];
        if (term.level < 0 || resting->dims[dim].level >= 0)
            continue;
        const hpf_range trips = hpf_term_touching(term, hpf_term_in(resting->dims[dim], box));
        if (hpf_range_size(trips) <= hpf_max(hpf_range_size(box[term.level]) / NARROW, 1)) {
            HPF_PUSH(pivots, (hpf_pivot){term.level, trips});
            return;
        }
    }
}

void hpf_plan_find_pivots(const hpf_plan *plan, hpf_pivots *pivots) {
    HPF_EACH_USE(use, plan) {
        if (use->place > HPF_LOCAL && use->limit.level >= 0 &&
            !hpf_range_holds(use->limit.trips, use->part->box[use->limit.level]))
            HPF_PUSH(pivots, use->limit);
        for (const hpf_use *other = use->holder; other; other = other->next)
            if (may_meet(use, other))
                add_pivot(use, other, pivots);
    }
}

static bool holds(const hpf_use *use, const hpf_use *other) {
    for (int dim = 0; dim < use->layout->rank; dim++) {
        const hpf_term a = use->dims[dim], b = other->dims[dim];
        const bool is_held = a.level < 0 ? hpf_range_holds(hpf_use_indices(use, dim, use->part->box),
                                                           hpf_use_indices(other, dim, use->part->box))
                                         : hpf_terms_move_alike(a, b) && a.low <= b.low && b.high <= a.high;
        if (!is_held)
            return false;
    }
    return true;
}

static double volume_of(const hpf_use *use, const hpf_term dims[]) {
    double volume = 1;
    for (int dim = 0; dim < use->layout->rank; dim++)
        volume *= (double)hpf_range_size(hpf_term_in(dims[dim], use->part->box));
    return volume;
}

/* Makes the use name the other's elements too, if that adds no more than the other has. */
static bool widen_to_hold(hpf_use *use, const hpf_use *other) {
    hpf_term dims[HPF_MAX_RANK];
    for (int dim = 0; dim < use->layout->rank; dim++) {
        const hpf_term a = use->dims[dim], b = other->dims[dim];
        if (!hpf_terms_move_alike(a, b))
            return false;
        dims[dim] = hpf_term_hull(a, b);
        /* A wider term fills the gaps between the trips' values. */
        if (use->place == HPF_GATHERED && a.level >= 0 && !are_equal(a, b) &&
            (hpf_abs(a.scale) > dims[dim].high - dims[dim].low + 1 ||
             !hpf_level_is_dense(use->part, a.level)))
            return false;
    }
    if (volume_of(use, dims) > volume_of(use, use->dims) + volume_of(use, other->dims))
        return false;
    memcpy(use->dims, dims, (size_t)use->layout->rank * sizeof *dims);
    return true;
}

/* Whether one buffer can serve both in the orders that they have. */
static bool have_one_order(const hpf_use *one, const hpf_use *other) {
    for (int dim = 0; dim < one->layout->rank; dim++)
        if (one->orders[dim] != other->orders[dim] || one->orders[dim] == HPF_BY_OTHER ||
            (one->orders[dim] != HPF_BY_INDEX && !are_equal(one->dims[dim], other->dims[dim])))
            return false;
    return !one->collective && !other->collective;
}

static bool try_to_carry(hpf_use *carrier, hpf_use *use, bool keeps_exact_sets) {
    if (!are_twins(carrier, use) || carrier->place != use->place || carrier->is_carried ||
        (use->array_is_written && keeps_exact_sets) ||
        (use->place == HPF_GATHERED && !have_one_order(carrier, use)))
        return false;
    const bool go_alike = hpf_use_is_written(carrier) == hpf_use_is_written(use);
    if (!(go_alike || hpf_use_is_written(carrier)) || (carrier->flags | use->flags) & HPF_OVERWRITES ||
        !(holds(carrier, use) || (go_alike && widen_to_hold(carrier, use))))
        return false;
    share_window(carrier, use);
    return use->is_carried = true;
}

/* Whether the windows of two processes have no element in common. */
static bool separates_processes(const hpf_use *use) {
    const hpf_part *part = use->part;
    for (int level = 0; level < part->depth; level++) {
        bool separates = hpf_range_size(part->box[level]) == 1 || !hpf_level_is_divided(part, level);
        for (int dim = 0; dim < use->layout->rank; dim++) {
            const hpf_term term = use->dims[dim];
            separates |= term.level == level && term.divisor == 1 &&
                         term.high - term.low < hpf_abs(term.scale) &&
                         (term.low == term.high || hpf_level_is_dense(part, level));
        }
        if (!separates)
            return false;
    }
    return true;
}

static bool is_exclusive(const hpf_use *use, const hpf_plan *plan) {
    if (plan->serves || !separates_processes(use))
        return false;
    HPF_EACH_USE(other, plan)
        if (are_twins(use, other) && hpf_use_is_written(other) && !other->is_carried &&
            hpf_uses_may_overlap(use, use->part->box, other, other->part->box, use->layout->rank))
            return false;
    return true;
}

void hpf_plan_merge_windows(hpf_plan *plan) {
    /* The stores of a forall or a sweep must not reach the reads early, nor name more than they store. */
    const bool keeps_exact_sets = plan->flags & HPF_SWEPT || hpf_plan_reads_old_values(plan);
    HPF_EACH_USE(use, plan) {
        if (use->place <= HPF_LOCAL)
            continue;
        for (hpf_use *other = use->part->uses; other < use && !use->is_carried; other++)
            if (!other->is_carried && !try_to_carry(other, use, keeps_exact_sets))
                try_to_carry(use, other, keeps_exact_sets);
    }
    HPF_EACH_USE(use, plan)
        use->is_exclusive = use->place == HPF_GATHERED && hpf_use_is_written(use) && !use->is_carried &&
                            is_exclusive(use, plan);
}
