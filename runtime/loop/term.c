/* Images and preimages of sets of trips under a subscript. */
#include "loop/term.h"

enum { MOST_SCATTERED = 8192 };

static const hpf_range all_trips = {HPF_INDEX_MIN, HPF_INDEX_MAX};

/* The least numerator that gives the value. */
static hpf_index numerator(hpf_term term, hpf_index value) {
    hpf_index product;
    if (__builtin_mul_overflow(value, term.divisor, &product) || product < -8 * HPF_FAR ||
        product > 8 * HPF_FAR)
        return value < 0 ? -8 * HPF_FAR : 8 * HPF_FAR;
    return product;
}

hpf_range hpf_term_touching(hpf_term term, hpf_range values) {
    if (hpf_range_is_empty(values))
        return (hpf_range){0, 0};
    hpf_range products = {numerator(term, values.begin) - term.high, numerator(term, values.end) - term.low};
    return hpf_range_preimage(products, term.scale, 0, all_trips);
}

hpf_range hpf_term_within(hpf_term term, hpf_range values) {
    hpf_range products = {numerator(term, values.begin) - term.low, numerator(term, values.end) - term.high};
    return hpf_range_preimage(products, term.scale, 0, all_trips);
}

/* The union of the hulls of the images of the stretches of `from`, where a stretch is a run if the images of
 * its indices leave no gaps, and else one index. */
static hpf_runs map_stretches(hpf_range (*map)(hpf_term, hpf_range), hpf_term term, const hpf_runs *from,
                              hpf_index gapless_step, hpf_range limits) {
    HPF_AUTO hpf_ranges images = {0};
    HPF_EACH(run, from) {
        bool whole = run->step <= gapless_step;
        for (hpf_index n = 0; n < (whole ? 1 : run->count); n++) {
            hpf_index at = run->first + n * run->step;
            hpf_range image =
                hpf_range_meet(map(term, whole ? hpf_run_hull(*run) : (hpf_range){at, at + 1}), limits);
            if (!hpf_range_is_empty(image))
                HPF_PUSH(&images, image);
        }
    }
    hpf_ranges_unite(&images);
    hpf_runs result = {0};
    HPF_EACH(image, &images)
        hpf_runs_append(&result, hpf_range_run(*image));
    return result;
}

/* Whether listing the indices one by one would cost more than sending the gaps between them. */
static bool is_too_fine(const hpf_runs *runs) {
    hpf_index scattered = 0;
    for (size_t k = 0; k < runs->count; k++)
        scattered += runs->items[k].step > 1 ? runs->items[k].count : 0;
    return scattered > MOST_SCATTERED;
}

hpf_runs hpf_term_image(hpf_term term, const hpf_runs *trips, hpf_range limits) {
    hpf_index gapless_step =
        is_too_fine(trips) ? HPF_INDEX_MAX : (term.high - term.low + term.divisor) / hpf_abs(term.scale);
    return map_stretches(hpf_term_over, term, trips, hpf_max(gapless_step, 1), limits);
}

hpf_runs hpf_term_preimage(hpf_term term, const hpf_runs *values, hpf_range domain, bool roughly) {
    if (hpf_term_is_exact(term))
        return hpf_runs_preimage(values, term.scale, term.low, domain);
    hpf_index gapless_step =
        roughly && is_too_fine(values) ? HPF_INDEX_MAX : (term.high - term.low) / term.divisor + 1;
    return map_stretches(hpf_term_touching, term, values, gapless_step, domain);
}

hpf_range hpf_runs_hull(const hpf_runs *runs) {
    hpf_range hull = {0, 0};
    for (size_t k = 0; k < runs->count; k++)
        hull = hpf_range_hull(hull, hpf_run_hull(runs->items[k]));
    return hull;
}

static hpf_run clip_run(hpf_run run, hpf_range range) {
    if (hpf_range_holds(range, hpf_run_hull(run)))
        return run;
    return hpf_run_part(run, hpf_range_preimage(range, run.step, run.first, all_trips));
}

void hpf_runs_clip(const hpf_runs *runs, hpf_range range, hpf_runs *result) {
    for (size_t k = 0; k < runs->count; k++)
        hpf_runs_append(result, clip_run(runs->items[k], range));
    HPF_SORT(result);
}

void hpf_runs_slice(hpf_runs *runs, hpf_range ordinals) {
    size_t kept = 0;
    hpf_index before = 0;
    for (size_t k = 0; k < runs->count; k++) {
        hpf_run run = runs->items[k];
        hpf_run rest = hpf_run_part(run, (hpf_range){ordinals.begin - before, ordinals.end - before});
        if (rest.count > 0)
            runs->items[kept++] = rest;
        before += run.count;
    }
    runs->count = kept;
    HPF_SORT(runs);
}

void hpf_runs_deal(hpf_runs *runs, int sharer, int sharers) {
    const hpf_range all = {0, hpf_runs_size(runs)};
    hpf_runs kept = {0};
    for (int turn = 0; turn < HPF_DEALT_PIECES; turn++) {
        const hpf_range piece = hpf_range_part(all, hpf_dealt_piece(sharer, sharers, turn),
                                               (hpf_index)HPF_DEALT_PIECES * sharers);
        hpf_index before = 0;
        HPF_EACH(run, runs) {
            hpf_runs_append(&kept, hpf_run_part(*run, (hpf_range){piece.begin - before, piece.end - before}));
            before += run->count;
        }
    }
    HPF_SORT(&kept);
    HPF_FREE(runs);
    *runs = kept;
}

void hpf_runs_restrict(hpf_runs *runs, const hpf_runs *other) {
    if (runs->count == 1 && other->count == 1) {
        hpf_run *run = runs->items, limit = other->items[0];
        if (limit.step == 1)
            *run = clip_run(*run, hpf_run_hull(limit));
        else if (!hpf_run_intersect(*run, limit, run, NULL))
            run->count = 0;
        runs->count = run->count > 0;
        return;
    }
    hpf_runs common = {0};
    hpf_runs_intersect(runs, other, &common, NULL);
    HPF_FREE(runs);
    *runs = common;
}
