/* Lists of runs, and their intersections and preimages in closed form. */
#include "layout/runs.h"

__extension__ typedef __int128 wide;

void hpf_runs_append(hpf_runs *runs, hpf_run run) {
    if (run.count > 0)
        HPF_PUSH(runs, run);
}

hpf_runs hpf_runs_of(hpf_range range) {
    hpf_runs result = {0};
    hpf_runs_append(&result, hpf_range_run(range));
    return result;
}

void hpf_runs_destroy(hpf_runs lists[], int count) {
    for (int k = 0; k < count; k++)
        if (lists[k].items)
            HPF_FREE(&lists[k]);
}

hpf_index hpf_runs_size(const hpf_runs *runs) {
    hpf_index size = 0;
    for (size_t i = 0; i < runs->count; i++)
        size += runs->items[i].count;
    return size;
}

static hpf_index last_of(hpf_run run) { return run.first + (run.count - 1) * run.step; }

/* Returns g = gcd(a, b), and sets `factor` so that a * factor = g (mod b). */
static hpf_index extended_gcd(hpf_index a, hpf_index b, hpf_index *factor) {
    hpf_index x = 1, next_x = 0;
    while (b != 0) {
        hpf_index quotient = a / b, remainder = a % b, later_x = x - quotient * next_x;
        a = b;
        b = remainder;
        x = next_x;
        next_x = later_x;
    }
    *factor = x;
    return a;
}

hpf_index hpf_gcd(hpf_index a, hpf_index b) {
    hpf_index factor;
    return extended_gcd(a, b, &factor);
}

/* The run's indices first + k * step for k in [0, count), at their positions. */
static hpf_run part_of(hpf_run run, hpf_index first, hpf_index step, hpf_index count) {
    hpf_index local = run.local + (first - run.first) / run.step * run.local_step;
    if (count == 1)
        return (hpf_run){first, 1, 1, local, 1};
    return (hpf_run){first, step, count, local, step / run.step * run.local_step};
}

bool hpf_run_intersect(hpf_run a, hpf_run b, hpf_run *in_a, hpf_run *in_b) {
    hpf_index low = hpf_max(a.first, b.first), high = hpf_min(last_of(a), last_of(b));
    if (a.count <= 0 || b.count <= 0 || low > high)
        return false;
    hpf_index factor, divisor = extended_gcd(a.step, b.step, &factor), distance = b.first - a.first;
    if (distance % divisor != 0)
        return false;
    /* The Chinese remainder theorem gives one common index; the others are multiples of `step` away. */
    hpf_index period = b.step / divisor;
    wide step = (wide)a.step * period;
    wide common = a.first + (wide)(distance / divisor) * factor % period * a.step;
    wide past_low = (common - low) % step;
    wide first = low + (past_low < 0 ? past_low + step : past_low);
    if (first > high)
        return false;
    hpf_index count = (hpf_index)((high - first) / step) + 1;
    if (in_a)
        *in_a = part_of(a, (hpf_index)first, (hpf_index)step, count);
    if (in_b)
        *in_b = part_of(b, (hpf_index)first, (hpf_index)step, count);
    return true;
}

/* Common indices, with the positions of list 0 and with those of list 1. */
typedef struct {
    hpf_run in[2];
} pair;

/* Each run meets those of the other list that have begun and not ended. */
void hpf_runs_intersect(const hpf_runs *a, const hpf_runs *b, hpf_runs *in_a, hpf_runs *in_b) {
    hpf_runs open[2] = {{0}};
    HPF_AUTO HPF_VECTOR(pair) pairs = {0};
    for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
        int side = i == a->count || (j < b->count && b->items[j].first < a->items[i].first);
        hpf_run run = side ? b->items[j++] : a->items[i++];
        size_t kept = 0;
        HPF_EACH(other, &open[!side]) {
            pair common;
            if (hpf_run_intersect(run, *other, &common.in[side], &common.in[!side]))
                HPF_PUSH(&pairs, common);
            if (last_of(*other) >= run.first)
                open[!side].items[kept++] = *other;
        }
        open[!side].count = kept;
        if (side ? i < a->count : j < b->count)
            hpf_runs_append(&open[side], run);
    }
    hpf_runs_destroy(open, 2);
    HPF_SORT(&pairs);
    hpf_runs *results[2] = {in_a, in_b};
    for (int side = 0; side < 2; side++) {
        if (!results[side])
            continue;
        *results[side] = (hpf_runs){0};
        HPF_EACH(common, &pairs)
            hpf_runs_append(results[side], common->in[side]);
    }
}

hpf_range hpf_range_preimage(hpf_range range, hpf_index scale, hpf_index offset, hpf_range domain) {
    hpf_index low = range.begin - offset, high = range.end - 1 - offset;
    hpf_index begin = scale == 1 ? low : hpf_ceil_div(scale > 0 ? low : high, scale);
    hpf_index end = (scale == 1 ? high : hpf_floor_div(scale > 0 ? high : low, scale)) + 1;
    return (hpf_range){hpf_max(begin, domain.begin), hpf_min(end, domain.end)};
}

static hpf_run preimage_of(hpf_run run, hpf_index scale, hpf_index offset, hpf_range domain) {
    hpf_run values, found;
    if (scale == 0) {
        if (!hpf_run_intersect(run, (hpf_run){offset, 1, 1, 0, 0}, &found, NULL))
            return (hpf_run){0};
        return (hpf_run){domain.begin, 1, domain.end - domain.begin, found.local, 0};
    }
    /* The values that the domain takes within the run's range, with k for their positions. */
    domain = hpf_range_preimage(hpf_run_hull(run), scale, offset, domain);
    if (domain.begin >= domain.end)
        return (hpf_run){0};
    hpf_index least = scale > 0 ? domain.begin : domain.end - 1, sign = scale > 0 ? 1 : -1;
    hpf_run image = {scale * least + offset, scale * sign, domain.end - domain.begin, least, sign};
    if (!hpf_run_intersect(run, image, &found, &values))
        return (hpf_run){0};
    if (values.local_step > 0)
        return (hpf_run){values.local, values.local_step, found.count, found.local, found.local_step};
    hpf_index last = found.count - 1;
    return (hpf_run){values.local + last * values.local_step, -values.local_step, found.count,
                     found.local + last * found.local_step, -found.local_step};
}

hpf_runs hpf_runs_preimage(const hpf_runs *runs, hpf_index scale, hpf_index offset, hpf_range domain) {
    hpf_runs result = {0};
    for (size_t i = 0; i < runs->count; i++)
        hpf_runs_append(&result,
                        preimage_of(runs->items[scale < 0 ? runs->count - 1 - i : i], scale, offset, domain));
    HPF_SORT(&result);
    return result;
}
