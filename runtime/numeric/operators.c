/* Each loop is written once, as a macro over a type T and an operator, and instantiated by EVERY_OPERATOR. */
#include "numeric/operators.h"
#include <math.h>

/* The operators apply to _Bool as to any integer. */
#pragma GCC diagnostic ignored "-Wint-in-bool-context"

#define SUM(a, b) ((a) + (b))
#define PRODUCT(a, b) ((a) * (b))
#define MAXIMUM(a, b) ((b) > (a) ? (b) : (a))
#define MINIMUM(a, b) ((b) < (a) ? (b) : (a))
#define BIT_AND(a, b) ((a) & (b))
#define BIT_OR(a, b) ((a) | (b))
#define BIT_XOR(a, b) ((a) ^ (b))
#define COPY(a, b) (b)

/* clang-format off */
#define EVERY_OPERATOR(INTEGERS, LOOP)                                                                       \
    switch (op) {                                                                                            \
    case HPF_SUM:     switch (type) { INTEGERS(T, LOOP(SUM)) HPF_REALS(T, LOOP(SUM))                         \
                                      HPF_COMPLEXES(T, LOOP(SUM)) } break;                                   \
    case HPF_PRODUCT: switch (type) { INTEGERS(T, LOOP(PRODUCT)) HPF_REALS(T, LOOP(PRODUCT))                 \
                                      HPF_COMPLEXES(T, LOOP(PRODUCT)) } break;                               \
    case HPF_MAXIMUM: switch (type) { INTEGERS(T, LOOP(MAXIMUM)) HPF_REALS(T, LOOP(MAXIMUM)) } break;        \
    case HPF_MINIMUM: switch (type) { INTEGERS(T, LOOP(MINIMUM)) HPF_REALS(T, LOOP(MINIMUM)) } break;        \
    case HPF_BIT_AND: switch (type) { INTEGERS(T, LOOP(BIT_AND)) } break;                                    \
    case HPF_BIT_OR:  switch (type) { INTEGERS(T, LOOP(BIT_OR)) } break;                                     \
    case HPF_BIT_XOR: switch (type) { INTEGERS(T, LOOP(BIT_XOR)) } break;                                    \
    }
/* clang-format on */

/* The least or greatest value of an integer type, in two's complement. */
static int64_t integer_limit(int type, bool greatest) {
    const bool is_signed = type == HPF_INT8 || type == HPF_INT16 || type == HPF_INT32 || type == HPF_INT64;
    const int64_t limit = is_signed ? INT64_MAX >> (64 - 8 * hpf_type_size(type)) : -1;
    return greatest ? limit : ~limit;
}

hpf_number hpf_identity(int op, int type) {
    const bool is_extreme = op == HPF_MAXIMUM || op == HPF_MINIMUM;
    const double infinity = op == HPF_MINIMUM ? INFINITY : -INFINITY;
    int64_t integer = op == HPF_BIT_AND ? -1 : op == HPF_PRODUCT;
    if (is_extreme && !hpf_type_is_floating(type))
        integer = integer_limit(type, op == HPF_MINIMUM);
    hpf_number identity = {0};
    if (is_extreme && hpf_type_is_floating(type))
        hpf_convert(type, &identity, HPF_DOUBLE, &infinity, 1);
    else
        hpf_convert(type, &identity, HPF_INT64, &integer, 1);
    return identity;
}

/* Independent lanes, as many as fill a few vector registers, hide the latency of the operator. */
#define FOLD(OP)                                                                                             \
    enum { LANES = sizeof(T) <= 8 ? 128 / sizeof(T) : 1 };                                                   \
    const T *x = terms;                                                                                      \
    T result = *(T *)total;                                                                                  \
    hpf_index i = 0;                                                                                         \
    if (LANES > 1 && count >= 2 * (hpf_index)LANES) {                                                        \
        const hpf_number identity = hpf_identity(op, type);                                                  \
        T lanes[LANES];                                                                                      \
        for (int k = 0; k < LANES; k++)                                                                      \
            lanes[k] = *(const T *)&identity;                                                                \
        for (; i + LANES <= count; i += LANES)                                                               \
            _Pragma("omp simd") for (int k = 0; k < LANES; k++) lanes[k] = OP(lanes[k], x[i + k]);           \
        for (int k = 0; k < LANES; k++)                                                                      \
            result = OP(result, lanes[k]);                                                                   \
    }                                                                                                        \
    for (; i < count; i++)                                                                                   \
        result = OP(result, x[i]);                                                                           \
    *(T *)total = result

/* NOLINTNEXTLINE(readability-function-size): one loop, for many types */
HPF_VECTORIZED void hpf_fold(int op, int type, void *total, const void *terms, hpf_index count) {
    EVERY_OPERATOR(HPF_WIDE_INTEGERS, FOLD)
}

#define COMBINE(OP)                                                                                          \
    T *restrict into = totals;                                                                               \
    const T *restrict x = terms;                                                                             \
    for (hpf_index i = 0; i < count; i++)                                                                    \
    into[i] = OP(into[i], x[i])

void hpf_combine(int op, int type, void *totals, const void *terms, hpf_index count) {
    EVERY_OPERATOR(HPF_WIDE_INTEGERS, COMBINE)
}

#define COMBINE_AT(OP)                                                                                       \
    T *into = totals;                                                                                        \
    for (hpf_index i = 0; i < count; i++)                                                                    \
        if ((size_t)(places[i] - begin) < (size_t)(end - begin))                                             \
    into[places[i] - begin] = (T)OP(into[places[i] - begin], ((const T *)terms)[i])

/* NOLINTNEXTLINE(readability-function-size): one loop, for many types */
void hpf_combine_at(int op, int type, void *totals, hpf_index begin, hpf_index end, const int64_t places[],
                    const void *terms, hpf_index count) {
    EVERY_OPERATOR(HPF_INTEGERS, COMBINE_AT)
    if (op == HPF_COPY)
        switch (type) { HPF_ALL_TYPES(T, COMBINE_AT(COPY)) }
}

#define RUN_ON(OP)                                                                                           \
    T running = *(T *)total, *r = results;                                                                   \
    const T *x = terms;                                                                                      \
    for (hpf_index i = 0; i != count * step; i += step) {                                                    \
        const T before = running;                                                                            \
        running = OP(running, x[i]);                                                                         \
        r[i] = exclusive ? before : running;                                                                 \
    }                                                                                                        \
    *(T *)total = running

void hpf_run_on(int op, int type, void *total, void *results, const void *terms, hpf_index step,
                hpf_index count, bool exclusive){EVERY_OPERATOR(HPF_WIDE_INTEGERS, RUN_ON)}

#define MULTIPLY(FIRST)                                                                                      \
    for (hpf_index i = 0; i < count; i++)                                                                    \
    ((T *)products)[i] = FIRST((const T *)x)[i] * ((const T *)y)[i]

HPF_VECTORIZED void hpf_multiply(int type, void *products, const void *x, const void *y, hpf_index count) {
    /* In GNU C, ~ conjugates. */
    switch (type) {
        HPF_WIDE_INTEGERS(T, MULTIPLY(+)) HPF_REALS(T, MULTIPLY(+)) HPF_COMPLEXES(T, MULTIPLY(~))
    }
}
