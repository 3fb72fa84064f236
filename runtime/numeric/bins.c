/* Binned sums, after Demmel and Nguyen.
 *
 * Bin number j counts units of 2^(40 j). A term is cut into slices, from its highest bin down, each by
 * rounding what is left to the bin's unit. The slices depend on the term alone, and bins add them as
 * integers, so order cannot matter. A sum keeps the highest bin that any term has reached and the two below
 * it: at least 80 bits below the leading bit of the largest term. */
#include "numeric/types.h"
#include "process/flags.h"
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <string.h>

enum {
    WIDTH = 40,
    KEPT = 3,
    BIAS = 1024,     /* hpf_top is the highest bin's number plus this, and 0 in an empty sum */
    DOUBLE_TOP = 25, /* doubles lie in the bins up to this number; none counts as below its negative */
    BATCH = 512
};
enum { PLUS_INFINITY = 1, MINUS_INFINITY = 2, NOT_A_NUMBER = PLUS_INFINITY | MINUS_INFINITY };

static int top_of(const hpf_bins *sum) { return sum->hpf_top - BIAS; }

static void raise_top(hpf_bins *sum, int top) {
    const int rise = top - top_of(sum);
    if (rise <= 0)
        return;
    for (int k = KEPT - 1; k >= 0; k--)
        sum->hpf_slices[k] = k >= rise ? sum->hpf_slices[k - rise] : 0;
    sum->hpf_top += rise;
}

/* The highest bin of a magnitude below 2^exponent: in the next one, it rounds to 0. */
static int bin_for(int exponent) { return (exponent + BIAS * WIDTH) / WIDTH - BIAS; }

static void add_long_double(hpf_bins *sum, long double term) {
    if (!isfinite(term)) {
        sum->hpf_specials |= isnan(term) ? NOT_A_NUMBER : term > 0 ? PLUS_INFINITY : MINUS_INFINITY;
        return;
    }
    if (term == 0)
        return;
    int exponent;
    frexpl(term, &exponent);
    raise_top(sum, bin_for(exponent));
    const long double rounder = 1.5L / __LDBL_EPSILON__;
    const int kept_errno = errno;
    long double left = ldexpl(term, -WIDTH * top_of(sum));
    errno = kept_errno;
    for (int k = 0; k < KEPT; k++) {
        const long double slice = (rounder + left) - rounder;
        sum->hpf_slices[k] += (int64_t)slice;
        left = (left - slice) * (1LL << WIDTH);
    }
}

static inline int64_t bits_of(double value) {
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Sums the slices of the terms, for this top. Returns the bits of the largest magnitude; if that
 * needs a higher top, the slices mean nothing. Adding a rounder leaves the slice in the low bits of the sum.
 */
HPF_INLINE int64_t cut(int64_t slices[KEPT], int top, const double terms[], hpf_index count) {
    const double high = 0x1.8p52, middle = 0x1.8p12, low = 0x1.8p-28;
    const int64_t scale_bits = (int64_t)(1023 - WIDTH * top) << 52;
    double scale;
    memcpy(&scale, &scale_bits, sizeof scale);
    int64_t highs = 0, middles = 0, lows = 0, largest = 0;
#pragma omp simd reduction(+ : highs, middles, lows) reduction(max : largest)
    for (hpf_index i = 0; i < count; i++) {
        const int64_t magnitude = bits_of(terms[i]) & INT64_MAX;
        largest = magnitude > largest ? magnitude : largest;
        const double whole = terms[i] * scale, first = high + whole;
        const double rest = whole - (first - high), second = middle + rest;
        highs += bits_of(first);
        middles += bits_of(second);
        lows += bits_of(low + (rest - (second - middle)));
    }
    slices[0] = highs - count * bits_of(high);
    slices[1] = middles - count * bits_of(middle);
    slices[2] = lows - count * bits_of(low);
    return largest;
}

#if defined __x86_64__
__attribute__((target_clones("avx512f", "avx2", "default")))
#endif
static void
add_doubles(hpf_bins *sum, const double terms[], hpf_index count) {
    int64_t slices[KEPT];
    raise_top(sum, -DOUBLE_TOP);
    for (int tried = -BIAS; tried != top_of(sum);) {
        tried = top_of(sum);
        const int exponent = (int)(cut(slices, tried, terms, count) >> 52) - 1022;
        if (exponent > __DBL_MAX_EXP__) { /* an infinity or a NaN decides the sum */
            for (hpf_index i = 0; i < count; i++)
                add_long_double(sum, terms[i]);
            return;
        }
        raise_top(sum, bin_for(exponent));
    }
    for (int k = 0; k < KEPT; k++)
        sum->hpf_slices[k] += slices[k];
}

/* Real terms that lie `step` apart. */
static void add_parts(hpf_bins *sum, int type, const void *terms, hpf_index step, hpf_index count) {
    double widened[BATCH];
    for (hpf_index done = 0; done < count; done += BATCH) {
        const hpf_index length = count - done < BATCH ? count - done : BATCH;
        if (type == HPF_DOUBLE && step == 1) {
            add_doubles(sum, (const double *)terms + done, length);
        } else if (type == HPF_LONG_DOUBLE) {
            for (hpf_index i = done; i < done + length; i++)
                add_long_double(sum, ((const long double *)terms)[i * step]);
        } else {
            for (hpf_index i = 0, at = done * step; i < length; i++, at += step)
                widened[i] = type == HPF_FLOAT ? ((const float *)terms)[at] : ((const double *)terms)[at];
            add_doubles(sum, widened, length);
        }
    }
}

void hpf_bins_add(hpf_bins *sum, int type, const void *terms, hpf_index count) {
    HPF_HIDE_FLAGS;
    const int part = hpf_type_part(type), rounding = fegetround();
    if (rounding != FE_TONEAREST)
        fesetround(FE_TONEAREST);
    add_parts(sum, part, terms, 1 + hpf_type_is_complex(type), count);
    if (hpf_type_is_complex(type))
        add_parts(sum + 1, part, (const char *)terms + hpf_type_size(part), 2, count);
    if (rounding != FE_TONEAREST)
        fesetround(rounding);
}

void hpf_bins_merge(hpf_bins *into, const hpf_bins *from, hpf_index count) {
    for (hpf_index i = 0; i < count; i++) {
        hpf_bins other = from[i];
        raise_top(&other, top_of(&into[i]));
        raise_top(&into[i], top_of(&other));
        for (int k = 0; k < KEPT; k++)
            into[i].hpf_slices[k] += other.hpf_slices[k];
        into[i].hpf_specials |= other.hpf_specials;
    }
}

static long double value_of(const hpf_bins *sum) {
    if (sum->hpf_specials)
        return sum->hpf_specials == NOT_A_NUMBER    ? NAN
               : sum->hpf_specials == PLUS_INFINITY ? INFINITY
                                                    : -INFINITY;
    /* The carries leave a fraction of at most one half, so that the two parts cannot cancel. */
    const __int128 unit = (__int128)1 << WIDTH, *slices = sum->hpf_slices;
    const __int128 middle = slices[1] + slices[2] / unit;
    __int128 fraction = middle % unit * unit + slices[2] % unit;
    const __int128 carry = fraction / (unit * unit / 2), whole = slices[0] + middle / unit + carry;
    fraction -= carry * unit * unit;
    return ldexpl((long double)whole + ldexpl((long double)fraction, -2 * WIDTH), WIDTH * top_of(sum));
}

void hpf_bins_finish(const hpf_bins *sum, int type, void *value) {
    const int part = hpf_type_part(type), kept_errno = errno;
    for (int k = 0; k <= hpf_type_is_complex(type); k++) {
        void *place = (char *)value + k * hpf_type_size(part);
        hpf_bins all = sum[k];
        hpf_bins_add(&all, part, place, 1);
        const long double total = value_of(&all);
        hpf_convert(part, place, HPF_LONG_DOUBLE, &total, 1);
    }
    errno = kept_errno;
}
