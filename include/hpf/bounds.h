/* The integer bound of a loop whose condition compares with a floating-point number. The rewriter uses this
 * too, for constants. */
#ifndef HPF_BOUNDS_H
#define HPF_BOUNDS_H

#include "base.h"

enum { HPF_BELOW, HPF_AT_MOST, HPF_ABOVE, HPF_AT_LEAST };

/* The first integer in [hpf_low, hpf_high] that is not below or at most `hpf_x`, or that is above or at least
 * that; `hpf_high` if there is none. As in C, it is first rounded to the floating type of `hpf_size` bytes.
 */
static __inline__ __attribute__((__unused__)) hpf_index hpf_integer_bound(long double hpf_x, int hpf_size,
                                                                          int hpf_relation, hpf_index hpf_low,
                                                                          hpf_index hpf_high) {
    /* Small integers are not rounded, so it is next to the truncated number. */
    if (hpf_x > 1 && hpf_x < 0xffffff) {
        hpf_low = (hpf_index)hpf_x;
        hpf_high = hpf_low + 1;
    }
    while (hpf_low < hpf_high) {
        const hpf_index hpf_k = hpf_low + (hpf_index)(((hpf_bytes)hpf_high - (hpf_bytes)hpf_low) / 2);
        const long double hpf_y = hpf_size == (int)sizeof(float)    ? (long double)(float)hpf_k
                                  : hpf_size == (int)sizeof(double) ? (long double)(double)hpf_k
                                                                    : (long double)hpf_k;
        if (hpf_relation == HPF_BELOW     ? hpf_y < hpf_x
            : hpf_relation == HPF_AT_MOST ? hpf_y <= hpf_x
            : hpf_relation == HPF_ABOVE   ? !(hpf_y > hpf_x)
                                          : !(hpf_y >= hpf_x))
            hpf_low = hpf_k + 1;
        else
            hpf_high = hpf_k;
    }
    return hpf_low;
}

#endif
