/* A forall reads the values from before its stores. This decides which views need a copy for that, and which
 * kind; copies.c makes them. A gathered view needs none: it is filled before any store, or stored after all
 * reads.
 *
 * The largest part runs before the others, such as the edges of a periodic grid, so only its own stores
 * threaten it, and a rolling copy is often enough. */
#include "loop/plan.h"

/* Rows between a store and a read beyond which a rolling copy would not stay in the cache. */
enum { LONGEST_ROLL = 1024 };

static bool in_place(const hpf_use *use) { return use->place == HPF_LOCAL || use->place == HPF_SHADOWED; }

static bool keeps_to_its_rows(const hpf_use *use) {
    const hpf_slot *slots = use->slots;
    for (int k = 1; k < use->slot_count; k++)
        if (slots[k].stride <= 0 || !hpf_range_holds((hpf_range){0, slots[k - 1].stride / slots[k].stride},
                                                     hpf_term_in(slots[k].reach, use->part->box)))
            return false;
    return true;
}

/* The number of dimensions in which `dims` of the two can be compared, or 0. */
static int common_rank(const hpf_use *a, const hpf_use *b, const hpf_target targets[]) {
    if (a->layout || b->layout)
        return a->twin == b->twin ? a->layout->rank : 0;
    if (targets[a->view].root != targets[b->view].root || a->element != b->element ||
        a->slot_count != b->slot_count)
        return 0;
    for (int k = 0; k < a->slot_count; k++)
        if (a->slots[k].stride != b->slots[k].stride)
            return 0;
    return keeps_to_its_rows(a) && keeps_to_its_rows(b) ? a->slot_count : 0;
}

static bool bytes_overlap(const hpf_use *a, const hpf_use *b, const hpf_target targets[]) {
    hpf_range one = hpf_use_offsets(a, a->part->box), other = hpf_use_offsets(b, b->part->box);
    __int128 distance =
        (__int128)(uintptr_t)targets[b->view].root - (__int128)(uintptr_t)targets[a->view].root;
    return (__int128)one.begin * a->element < distance + (__int128)other.end * b->element &&
           distance + (__int128)other.begin * b->element < (__int128)one.end * a->element;
}

/* Whether each iteration reads only the element that it, and no other iteration, then stores. */
static bool reads_own_element(const hpf_use *read, const hpf_use *written, int rank) {
    if (read->part != written->part || read->flags & HPF_AFTER_STORE)
        return false;
    unsigned levels = 0;
    for (int dim = 0; dim < rank; dim++) {
        hpf_term a = read->dims[dim], b = written->dims[dim];
        if (!hpf_term_is_exact(a) || !hpf_terms_move_alike(a, b) || a.low != b.low || a.high != b.high)
            return false;
        levels |= a.level < 0 ? 0 : 1U << a.level;
    }
    for (int level = 0; level < read->part->depth; level++)
        if (!(levels >> level & 1) && hpf_range_size(read->part->box[level]) > 1)
            return false;
    return true;
}

static bool may_overwrite(const hpf_use *written, const hpf_use *read, const hpf_target targets[]) {
    if (!in_place(written) || !hpf_use_is_written(written))
        return false;
    int rank = common_rank(read, written, targets);
    if (rank == 0)
        return !read->layout && !written->layout && bytes_overlap(read, written, targets);
    return hpf_uses_may_overlap(read, read->part->box, written, written->part->box, rank) &&
           !reads_own_element(read, written, rank);
}

static bool is_ordered_by_index(const hpf_use *use) {
    for (int dim = 0; dim < HPF_MAX_RANK; dim++)
        if (use->orders[dim] != HPF_BY_INDEX)
            return false;
    return !use->flat;
}

/* Widens `rows` by those that the written use stores, in terms of the read use's first subscript. The two
 * have a common rank. Returns false unless they keep a fixed distance as level 0 advances. */
static bool keeps_distance(const hpf_use *w, const hpf_use *r, hpf_range *rows) {
    if (w->slot_count == 0 || r->slot_count == 0 || !is_ordered_by_index(w) || !is_ordered_by_index(r) ||
        w->slots[0].dim != r->slots[0].dim)
        return false;
    hpf_term stored = w->slots[0].reach, loaded = r->slots[0].reach;
    if (loaded.level != 0 || loaded.divisor != 1 || !hpf_terms_move_alike(stored, loaded))
        return false;
    for (int k = 1; k < r->slot_count; k++)
        if (r->slots[k].reach.level == 0)
            return false;
    int dim = r->slots[0].dim;
    stored = hpf_term_shift(stored, dim < 0 ? 0 : w->shifts[dim] - r->shifts[dim]);
    *rows = hpf_range_hull(
        *rows, (hpf_range){hpf_min(stored.low, loaded.low), hpf_max(stored.high, loaded.high) + 1});
    return hpf_range_size(*rows) <= LONGEST_ROLL;
}

/* A rolling copy needs each thread to have one range of rows, and whole rows. */
static bool prepare_to_roll(const hpf_use *use, const hpf_plan *plan) {
    hpf_part *part = use->part;
    bool backward = use->slots[0].reach.scale < 0;
    if (part != plan->parts || (part->whole_rows && part->backward != backward))
        return false;
    hpf_home *home = &part->home;
    for (int dim = 0; home->layout && dim < home->layout->rank; dim++) {
        if (!hpf_dim_is_divided(home->layout, dim))
            continue;
        bool contiguous = hpf_dim_is_contiguous(home->layout, dim);
        if (plan->distributed && !contiguous)
            return false;
        if (!plan->distributed && (!contiguous || home->dims[dim].level > 0))
            home->layout = NULL;
    }
    part->whole_rows = true;
    part->backward = backward;
    return true;
}

static bool protect(hpf_plan *plan, const hpf_target targets[], hpf_use *use) {
    bool threatened = false, rolls = true;
    HPF_EACH_USE(written, plan) {
        if (!may_overwrite(written, use, targets))
            continue;
        if (use->part == plan->parts && written->part != use->part) {
            plan->fenced = true;
            continue;
        }
        threatened = true;
        rolls =
            rolls && common_rank(use, written, targets) > 0 && keeps_distance(written, use, &use->rolling);
    }
    if (!threatened)
        return true;
    if (hpf_use_is_written(use) || (!use->layout && !hpf_use_names_its_hull(use, plan)))
        return false;
    if (!use->layout)
        use->safe = hpf_use_offsets(use, use->part->box);
    if (rolls && prepare_to_roll(use, plan))
        use->copy = HPF_ROLLING_COPY;
    else if (plan->distributed)
        hpf_use_gather(use);
    else
        use->copy = HPF_WHOLE_COPY;
    plan->copies_first |= use->copy != HPF_NO_COPY;
    return true;
}

bool hpf_plan_old_values(hpf_plan *plan, const hpf_target targets[]) {
    HPF_EACH_USE(use, plan)
        if (in_place(use) && use->flags & HPF_OLD && use->flags & HPF_READS && !protect(plan, targets, use))
            return false;
    return true;
}
