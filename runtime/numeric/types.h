/* The arithmetic types, by their codes in <hpf/library.h>.
 *
 * numeric/ holds the loops over plain memory. It knows no mode, and is compiled once for all four. */
#ifndef HPF_NUMERIC_TYPES_H
#define HPF_NUMERIC_TYPES_H

#include <hpf/library.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Room for a value of any type. */
typedef union {
    long double _Complex widest;
    char bytes[sizeof(long double _Complex)];
} hpf_number;

/* Cases of a switch on a code. Each runs the statements with T naming its type. */
#define HPF_CASE(code, type, T, ...)                                                                         \
    case code: {                                                                                             \
        typedef type T;                                                                                      \
        __VA_ARGS__;                                                                                         \
    } break;
#define HPF_NARROW_INTEGERS(...)                                                                             \
    HPF_CASE(HPF_BOOL, bool, __VA_ARGS__)                                                                    \
    HPF_CASE(HPF_INT8, int8_t, __VA_ARGS__)                                                                  \
    HPF_CASE(HPF_UINT8, uint8_t, __VA_ARGS__)                                                                \
    HPF_CASE(HPF_INT16, int16_t, __VA_ARGS__)                                                                \
    HPF_CASE(HPF_UINT16, uint16_t, __VA_ARGS__)                                                              \
    HPF_CASE(HPF_INT32, int32_t, __VA_ARGS__)                                                                \
    HPF_CASE(HPF_UINT32, uint32_t, __VA_ARGS__)
#define HPF_WIDE_INTEGERS(...)                                                                               \
    HPF_CASE(HPF_INT64, int64_t, __VA_ARGS__)                                                                \
    HPF_CASE(HPF_UINT64, uint64_t, __VA_ARGS__)
#define HPF_INTEGERS(...) HPF_NARROW_INTEGERS(__VA_ARGS__) HPF_WIDE_INTEGERS(__VA_ARGS__)
#define HPF_REALS(...)                                                                                       \
    HPF_CASE(HPF_FLOAT, float, __VA_ARGS__)                                                                  \
    HPF_CASE(HPF_DOUBLE, double, __VA_ARGS__)                                                                \
    HPF_CASE(HPF_LONG_DOUBLE, long double, __VA_ARGS__)
#define HPF_COMPLEXES(...)                                                                                   \
    HPF_CASE(HPF_FLOAT_COMPLEX, float _Complex, __VA_ARGS__)                                                 \
    HPF_CASE(HPF_DOUBLE_COMPLEX, double _Complex, __VA_ARGS__)                                               \
    HPF_CASE(HPF_LONG_DOUBLE_COMPLEX, long double _Complex, __VA_ARGS__)
#define HPF_WIDE_TYPES(...) HPF_WIDE_INTEGERS(__VA_ARGS__) HPF_REALS(__VA_ARGS__) HPF_COMPLEXES(__VA_ARGS__)
#define HPF_ALL_TYPES(...) HPF_NARROW_INTEGERS(__VA_ARGS__) HPF_WIDE_TYPES(__VA_ARGS__)

/* Runs the statements with `width` for the size. The usual ones are constants, which turns memcpy into a load
 * and a store. */
#define HPF_WITH_WIDTH(size, ...)                                                                            \
    switch (size) {                                                                                          \
        HPF_CASE(1, char, Unit, const size_t width = sizeof(Unit); __VA_ARGS__)                              \
        HPF_CASE(2, int16_t, Unit, const size_t width = sizeof(Unit); __VA_ARGS__)                           \
        HPF_CASE(4, int32_t, Unit, const size_t width = sizeof(Unit); __VA_ARGS__)                           \
        HPF_CASE(8, int64_t, Unit, const size_t width = sizeof(Unit); __VA_ARGS__)                           \
        HPF_CASE(16, double _Complex, Unit, const size_t width = sizeof(Unit); __VA_ARGS__)                  \
    default: {                                                                                               \
        const size_t width = size;                                                                           \
        __VA_ARGS__;                                                                                         \
    }                                                                                                        \
    }

/* For a loop that is worth a second version with wider vectors. Both give the same bits. */
#if defined __x86_64__
#define HPF_VECTORIZED __attribute__((target_clones("avx2", "default")))
#else
#define HPF_VECTORIZED
#endif

static inline bool hpf_type_is_floating(int type) { return type >= HPF_FLOAT; }
static inline bool hpf_type_is_complex(int type) { return type >= HPF_FLOAT_COMPLEX; }
/* The type of a complex type's parts; any other type itself. */
static inline int hpf_type_part(int type) {
    return hpf_type_is_complex(type) ? type - HPF_FLOAT_COMPLEX + HPF_FLOAT : type;
}

size_t hpf_type_size(int type);
/* The wide type in which to compute with both. Integers have 64 bits, and wrap around. */
int hpf_type_common(int one, int other);
static inline int hpf_type_widen(int type) { return hpf_type_common(type, type); }

/* As C's assignment does. The arrays are the same or do not overlap. */
void hpf_convert(int to_type, void *to, int from_type, const void *from, hpf_index count);

/* Copies elements of any size that lie `step` elements apart. A step of 0 repeats one. */
void hpf_copy_strided(size_t size, void *to, hpf_index to_step, const void *from, hpf_index from_step,
                      hpf_index count);

/* to[i] = mask[i] ? if_true[i] : if_false[i * false_step], where the step is 0 or 1 */
void hpf_select(size_t size, void *to, const bool mask[], const void *if_true, const void *if_false,
                hpf_index false_step, hpf_index count);

/* Copy the selected values to a vector, or back from one. They return how many there are. */
hpf_index hpf_compress(size_t size, void *vector, const void *values, const bool mask[], hpf_index count);
hpf_index hpf_expand(size_t size, void *values, const void *vector, const bool mask[], hpf_index count);

/* Takes row-major offsets one dimension further: places[i] = places[i] * extent + indices[i]. A negative
 * place becomes -1. One whose index is out of range becomes HPF_STRAY; returns whether there is none. */
enum { HPF_STRAY = -2 };
bool hpf_places_extend(int64_t places[], int64_t extent, const int64_t indices[], hpf_index count);

/* differs[i] = x[i] != y[i] */
void hpf_compare(int type, bool differs[], const void *x, const void *y, hpf_index count);

#endif
