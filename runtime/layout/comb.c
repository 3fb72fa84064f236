/* Closed forms for cyclic dimensions. */
#include "layout/axis.h"

/* In [0, period). Most numbers are within a period of that, and need no division. */
static hpf_index modulo(hpf_index number, hpf_index period) {
    if (number <= -period || number >= period)
        number %= period;
    return number < 0 ? number + period : number;
}

hpf_comb hpf_comb_of(const hpf_axis *axis, hpf_dimension dimension, int coordinate) {
    hpf_index width = axis->length, period = width * axis->used;
    hpf_index scale = dimension.scale, offset = dimension.offset - coordinate * width;
    if (scale < 0) { /* x -> width - 1 - x maps the block onto itself */
        scale = -scale;
        offset = width - 1 - offset;
    }
    return (hpf_comb){dimension.extent, modulo(scale, period), modulo(offset, period), period, width};
}

/* The sum of (scale * i + offset) / period for i in [0, count), modulo 2^64. It counts the lattice points
 * under a line, exchanging the line's axes as Euclid's algorithm does. */
static uint64_t sum_of_quotients(uint64_t count, uint64_t scale, uint64_t offset, uint64_t period) {
    uint64_t sum = 0;
    for (;;) {
        uint64_t pairs = count % 2 ? (count - 1) / 2 * count : count / 2 * (count - 1);
        sum += pairs * (scale / period) + count * (offset / period);
        scale %= period;
        uint64_t height = scale * count + offset % period, divisor = period;
        if (height < divisor)
            return sum;
        count = height / divisor;
        offset = height % divisor;
        period = scale;
        scale = divisor;
    }
}

hpf_index hpf_comb_count(hpf_comb comb, hpf_index end) {
    if (comb.scale == 1) {
        hpf_index last = comb.offset + end;
        return last / comb.period * comb.width + hpf_min(last % comb.period, comb.width) -
               hpf_min(comb.offset, comb.width);
    }
    /* x % period < width exactly if subtracting `width` from x lowers x / period. */
    uint64_t count = (uint64_t)end, scale = (uint64_t)comb.scale, period = (uint64_t)comb.period;
    uint64_t offset = (uint64_t)comb.offset + period;
    return (hpf_index)(sum_of_quotients(count, scale, offset, period) -
                       sum_of_quotients(count, scale, offset - (uint64_t)comb.width, period));
}

static hpf_index index_at(hpf_comb comb, hpf_index position) {
    return HPF_FIRST_WITHOUT(k, comb.extent - 1, hpf_comb_count(comb, k + 1) <= position);
}

hpf_range hpf_comb_hull(hpf_comb comb) {
    hpf_index count = hpf_comb_count(comb, comb.extent);
    return count ? (hpf_range){index_at(comb, 0), index_at(comb, count - 1) + 1} : (hpf_range){0, 0};
}

static hpf_index phase_of(hpf_comb comb, hpf_index index) {
    return (comb.scale * index + comb.offset) % comb.period;
}

hpf_range hpf_comb_tooth(hpf_comb comb, hpf_index index) {
    hpf_range all = {0, comb.extent};
    if (comb.scale == 0)
        return all;
    return hpf_range_preimage((hpf_range){0, comb.width}, comb.scale,
                              phase_of(comb, index) - comb.scale * index, all);
}

/* The first tooth that begins in [from, end), cut off at `end`; empty if there is none. */
static hpf_range next_tooth(hpf_comb comb, hpf_index from, hpf_index end) {
    while (from < end && phase_of(comb, from) >= comb.width)
        from += hpf_ceil_div(comb.period - phase_of(comb, from), comb.scale);
    return (hpf_range){from, from < end ? hpf_min(hpf_comb_tooth(comb, from).end, end) : end};
}

void hpf_comb_runs(hpf_comb comb, hpf_runs *result) {
    hpf_index count = hpf_comb_count(comb, comb.extent), position = 0;
    if (count == 0 || count == comb.extent) {
        hpf_runs_append(result, (hpf_run){0, 1, count, 0, 1});
        return;
    }
    /* The pattern of indices repeats after `cycle`, and has `phases` of them in each cycle. */
    hpf_index cycle = comb.period / hpf_gcd(comb.scale, comb.period);
    hpf_index phases = hpf_comb_count(comb, hpf_min(cycle, comb.extent));
    hpf_index blocks =
        (comb.scale * (comb.extent - 1) + comb.offset) / comb.period + (comb.offset < comb.width);
    bool by_phase = phases < hpf_min(blocks, count);
    hpf_index end = by_phase ? cycle : comb.extent;
    for (hpf_range tooth = next_tooth(comb, 0, end); tooth.begin < end;
         tooth = next_tooth(comb, tooth.end, end)) {
        if (by_phase) {
            for (hpf_index i = tooth.begin; i < tooth.end; i++)
                hpf_runs_append(
                    result, (hpf_run){i, cycle, hpf_ceil_div(comb.extent - i, cycle), position++, phases});
        } else {
            hpf_runs_append(result, (hpf_run){tooth.begin, 1, tooth.end - tooth.begin, position, 1});
            position += tooth.end - tooth.begin;
        }
    }
}
