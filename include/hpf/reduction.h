/* What the statements of a maximum or a minimum become in a loop's body. */
#ifndef HPF_REDUCTION_H
#define HPF_REDUCTION_H

/* `m = fmax(m, e)` in a form that vectorizes. A thread's `m` is never a NaN, and a NaN in `e` is skipped. */
#define HPF_TAKE_IF(hpf_best, hpf_relation, ...)                                                             \
    (__extension__({                                                                                         \
        const __typeof__(hpf_best) hpf_candidate = (__typeof__(hpf_best))(__VA_ARGS__);                      \
        hpf_best = hpf_candidate hpf_relation hpf_best ? hpf_candidate : hpf_best;                           \
    }))

/* The value of a candidate, which `hpf_notes` sees first, as hpf_offer. */
#define HPF_WATCH(hpf_type, hpf_notes, ...)                                                                  \
    (__extension__({                                                                                         \
        const hpf_type hpf_offer = (hpf_type)(__VA_ARGS__);                                                  \
        hpf_notes;                                                                                           \
        hpf_offer;                                                                                           \
    }))

/* Without a branch or a call, so that it vectorizes. */
#define HPF_IS_NEGATIVE_ZERO(hpf_x)                                                                          \
    (((hpf_x) == 0) & (sizeof(hpf_x) == sizeof(float) ? __builtin_copysignf(1, (float)(hpf_x)) < 0           \
                                                      : __builtin_copysign(1, (double)(hpf_x)) < 0))

/* Unlike ==, this tells the zeros apart, and takes any two NaNs for the same. */
#define HPF_IS_SAME(hpf_x, hpf_y)                                                                            \
    ((hpf_x) == (hpf_y) ? !__builtin_signbit(hpf_x) == !__builtin_signbit(hpf_y)                             \
                        : (hpf_x) != (hpf_x) && (hpf_y) != (hpf_y))

/* What fmax and fmin ignore: a NaN, or where the compiler assumes that there is none, the far end. */
#if defined __FINITE_MATH_ONLY__ && __FINITE_MATH_ONLY__
#define HPF_NO_NUMBER(hpf_far_end) (hpf_far_end)
#else
#define HPF_NO_NUMBER(hpf_far_end) __builtin_nan("")
#endif

#endif
