/* Cutting the iteration space into boxes in which every subscript is affine and stays in its dimension.
 *
 * The cuts are only a guess at good places. Each box is checked on its own afterwards, and one in which a
 * subscript still wraps takes the general body. */
#include "loop/plan.h"
#include <limits.h>

enum { MOST_PIECES = 16, MOST_PARTS = 729 };

/* scale * i + c for c in [low, high], in terms of trips. */
static bool affine(hpf_index level, hpf_index scale, hpf_range constants, const hpf_level levels[],
                   hpf_term *result) {
    *result = (hpf_term){-1, 0, constants.begin, constants.end, 1};
    __int128 first = 0, step = 0, span = 0;
    if (level >= 0) {
        first = (__int128)scale * levels[level].hpf_first;
        step = levels[level].hpf_trips > 1 ? (__int128)scale * levels[level].hpf_step : 0;
        if (step < -HPF_FAR || step > HPF_FAR)
            return false;
        span = (step < 0 ? -step : step) * (levels[level].hpf_trips - 1);
    }
    __int128 low = first + constants.begin, high = first + constants.end;
    if (low - span < -HPF_FAR || low + span > HPF_FAR || high - span < -HPF_FAR || high + span > HPF_FAR)
        return false;
    /* An empty range belongs to an inner loop without trips, and any value will do. */
    *result = (hpf_term){step == 0 ? -1 : (int)level, (hpf_index)step, (hpf_index)low,
                         (hpf_index)(high < low ? low : high), 1};
    return true;
}

static bool numerator_of(const hpf_subscript *subscript, const hpf_level levels[], hpf_term *result) {
    return affine(subscript->hpf_level, subscript->hpf_scale,
                  (hpf_range){subscript->hpf_low, subscript->hpf_high}, levels, result);
}

/* The trips at which an HPF_SELECT subscript takes its first form. */
static hpf_range selected(const hpf_subscript *subscript, const hpf_level levels[]) {
    hpf_range indices = {hpf_max(subscript->hpf_from, -HPF_FAR), hpf_min(subscript->hpf_to, HPF_FAR) + 1};
    const hpf_level *level = &levels[subscript->hpf_level];
    return hpf_term_touching((hpf_term){0, level->hpf_step, level->hpf_first, level->hpf_first, 1}, indices);
}

static bool choose_branch(const hpf_subscript *subscript, const hpf_level levels[], const hpf_range box[],
                          hpf_term *result) {
    if (subscript->hpf_level < 0 || hpf_abs(levels[subscript->hpf_level].hpf_first) > HPF_FAR)
        return false;
    hpf_range first = selected(subscript, levels), trips = box[subscript->hpf_level];
    if (hpf_range_holds(first, trips))
        return numerator_of(subscript, levels, result);
    return hpf_range_is_empty(hpf_range_meet(first, trips)) &&
           affine(subscript->hpf_level, subscript->hpf_else_scale,
                  (hpf_range){subscript->hpf_else_offset, subscript->hpf_else_offset}, levels, result);
}

/* Numerators for which C's division rounds down, whichever integer type the program computes in. */
static const hpf_range dividends = {0, (hpf_index)INT_MAX + 1};

/* A remainder that wraps too often for cuts names nearly all values anyway. */
static bool wraps_often(const hpf_subscript *subscript, const hpf_level levels[], hpf_term numerator) {
    hpf_range all = {0, numerator.level < 0 ? 1 : levels[numerator.level].hpf_trips};
    return !(subscript->hpf_flags & HPF_BY_TRIP) &&
           hpf_range_size(hpf_term_over(numerator, all)) / subscript->hpf_modulus >= MOST_PIECES / 2;
}

static bool take_remainder(const hpf_subscript *subscript, const hpf_level levels[], hpf_range numerators,
                           hpf_term *term) {
    hpf_index modulus = subscript->hpf_modulus;
    if (modulus <= 0)
        return false;
    hpf_index period = numerators.begin / modulus;
    if (period == (numerators.end - 1) / modulus)
        *term = hpf_term_shift(*term, -period * modulus);
    else if (term->level < 0 || wraps_often(subscript, levels, *term))
        *term = hpf_term_constant((hpf_range){0, hpf_min(modulus, numerators.end)});
    else
        return false;
    return true;
}

bool hpf_subscript_resolve(const hpf_subscript *subscript, const hpf_level levels[], const hpf_range box[],
                           hpf_term *result) {
    hpf_index flags = subscript->hpf_flags;
    if (!(flags & HPF_SELECT ? choose_branch(subscript, levels, box, result)
                             : numerator_of(subscript, levels, result)))
        return false;
    if (flags & (HPF_DIVIDE | HPF_MODULO)) {
        hpf_range numerators = hpf_term_in(*result, box);
        if (!hpf_range_holds(dividends, numerators))
            return false;
        if (flags & HPF_MODULO && !take_remainder(subscript, levels, numerators, result))
            return false;
        if (flags & HPF_DIVIDE)
            result->divisor = hpf_min(subscript->hpf_divisor, dividends.end);
    }
    if (result->divisor <= 0)
        return false;
    if (result->level < 0 || hpf_range_size(box[result->level]) == 1)
        *result = hpf_term_constant(hpf_term_in(*result, box));
    return true;
}

/* The search for the next cut of one level. */
typedef struct {
    const hpf_nest *nest;
    const hpf_cuts *further;
    int level;
    hpf_index trip, next;
} search;

static void cut_at_ends(search *s, hpf_range trips) {
    if (hpf_range_is_empty(trips))
        return;
    if (trips.begin > s->trip)
        s->next = hpf_min(s->next, trips.begin);
    else if (trips.end > s->trip)
        s->next = hpf_min(s->next, trips.end);
}

static void cut_where_form_changes(search *s, const hpf_subscript *subscript) {
    const hpf_level *levels = s->nest->hpf_levels;
    hpf_term term;
    if (subscript->hpf_flags & HPF_SELECT && hpf_abs(levels[s->level].hpf_first) <= HPF_FAR)
        cut_at_ends(s, selected(subscript, levels));
    if (!(subscript->hpf_flags & (HPF_DIVIDE | HPF_MODULO)) || !numerator_of(subscript, levels, &term) ||
        term.level < 0)
        return;
    cut_at_ends(s, hpf_term_within(term, dividends));
    hpf_index modulus = subscript->hpf_modulus;
    if (!(subscript->hpf_flags & HPF_MODULO) || modulus <= 0 || modulus > HPF_FAR ||
        wraps_often(subscript, levels, term))
        return;
    hpf_range now = hpf_term_over(term, (hpf_range){s->trip, s->trip + 1});
    hpf_index period = hpf_floor_div(term.scale > 0 ? now.end - 1 : now.begin, modulus) * modulus;
    cut_at_ends(s, hpf_term_within(term, (hpf_range){period, period + modulus}));
}

static bool follows_level(const hpf_view *view, int level) {
    for (int k = 0; k < view->hpf_rank; k++)
        if (view->hpf_subscripts[k].hpf_level == level)
            return true;
    return false;
}

static void cut_where_view_leaves(search *s, const hpf_view *view, const hpf_target *target) {
    hpf_range box[HPF_MAX_RANK];
    hpf_levels_box(s->nest->hpf_levels, s->nest->hpf_depth, box);
    box[s->level] = (hpf_range){s->trip, s->next};
    hpf_use use;
    if (!target->array || !follows_level(view, s->level) ||
        hpf_use_create(&use, view, target, s->nest->hpf_levels, box))
        return;
    for (int k = 0; k < use.slot_count; k++)
        if (use.slots[k].reach.level == s->level)
            cut_at_ends(s, hpf_term_within(use.slots[k].reach, hpf_use_room(&use, k)));
}

static hpf_index next_cut(search s, const hpf_plan *plan, const hpf_target targets[], int home) {
    HPF_EACH(pivot, &s.further->pivots)
        if (pivot->level == s.level)
            cut_at_ends(&s, pivot->trips);
    for (int v = 0; v < s.nest->hpf_view_count; v++) {
        const hpf_view *view = &s.nest->hpf_views[v];
        for (int k = 0; (v == home || v < plan->view_count) && k < view->hpf_rank; k++)
            if (view->hpf_subscripts[k].hpf_level == s.level &&
                !(view->hpf_subscripts[k].hpf_flags & HPF_ANY))
                cut_where_form_changes(&s, &view->hpf_subscripts[k]);
    }
    for (int v = 0; s.further->at_edges && v < plan->view_count; v++)
        cut_where_view_leaves(&s, &s.nest->hpf_views[v], &targets[v]);
    return s.next;
}

static void put_largest_first(hpf_plan *plan) {
    hpf_part *first = plan->parts;
    for (hpf_part *part = first + 1; part < first + plan->part_count; part++)
        if (hpf_box_volume(part->box, plan->depth) > hpf_box_volume(first->box, plan->depth)) {
            hpf_part smaller = *first;
            *first = *part;
            *part = smaller;
        }
}

void hpf_plan_cut(hpf_plan *plan, const hpf_nest *nest, const hpf_target targets[], int home,
                  const hpf_cuts *further) {
    hpf_index cuts[HPF_MAX_RANK][MOST_PIECES + 1];
    int pieces[HPF_MAX_RANK];
    plan->part_count = 1;
    for (int level = 0; level < plan->depth; level++) {
        hpf_index trips = plan->levels[level].hpf_trips;
        int most = level > 0 && plan->flags & HPF_OUTER_ONLY
                       ? 1
                       : (int)hpf_min(MOST_PIECES, MOST_PARTS / plan->part_count);
        int n = 0;
        for (cuts[level][0] = 0; cuts[level][n] < trips; n++)
            cuts[level][n + 1] =
                n + 1 == most
                    ? trips
                    : next_cut((search){nest, further, level, cuts[level][n], trips}, plan, targets, home);
        pieces[level] = n;
        plan->part_count *= n;
    }
    plan->parts = hpf_new((size_t)plan->part_count, sizeof *plan->parts);
    for (int p = 0; p < plan->part_count; p++)
        for (int level = plan->depth - 1, rest = p; level >= 0; rest /= pieces[level--]) {
            const hpf_index *cut = &cuts[level][rest % pieces[level]];
            plan->parts[p].box[level] = (hpf_range){cut[0], cut[1]};
        }
    put_largest_first(plan);
}
