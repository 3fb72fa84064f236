/* Converting, copying and comparing elements. */
#include "numeric/types.h"
#include <string.h>

size_t hpf_type_size(int type) {
    switch (type) { HPF_ALL_TYPES(T, return sizeof(T)) }
    return 0;
}

int hpf_type_common(int one, int other) {
    const int a = hpf_type_part(one), b = hpf_type_part(other), part = a > b ? a : b;
    if (hpf_type_is_complex(one) || hpf_type_is_complex(other))
        return part - HPF_FLOAT + HPF_FLOAT_COMPLEX;
    return part > HPF_INT64 ? part : HPF_INT64;
}

/* NOLINTNEXTLINE(readability-function-size): one loop, for many types */
void hpf_convert(int to_type, void *to, int from_type, const void *from, hpf_index count) {
    /* NOLINTBEGIN(bugprone-signed-char-misuse): they are numbers */
    switch (to_type) {
        HPF_ALL_TYPES(
            To, switch (from_type) {
                HPF_ALL_TYPES(From, for (hpf_index i = 0; i < count; i++)((To *)to)[i] =
                                        (To)((const From *)from)[i])
            })
    }
    /* NOLINTEND(bugprone-signed-char-misuse) */
}

void hpf_copy_strided(size_t size, void *to, hpf_index to_step, const void *from, hpf_index from_step,
                      hpf_index count) {
    if (to_step == 1 && from_step == 1) {
        memmove(to, from, (size_t)count * size);
        return;
    }
    HPF_WITH_WIDTH(
        size, for (hpf_index i = 0; i < count; i++)
                  memcpy((char *)to + i * to_step * width, (const char *)from + i * from_step * width, width))
}

/* Both values are loaded whatever the mask says, which lets the loops vectorize. */
#define SELECT(at_false)                                                                                     \
    _Pragma("omp simd") for (hpf_index i = 0; i < count; i++) {                                              \
        const Unit yes = ((const Unit *)if_true)[i], no = ((const Unit *)if_false)[at_false];                \
        ((Unit *)to)[i] = ((const char *)mask)[i] ? yes : no;                                                \
    }
#define SELECT_AS(width, type) HPF_CASE(width, type, Unit, if (false_step) SELECT(i) else SELECT(0))

HPF_VECTORIZED void hpf_select(size_t size, void *to, const bool mask[], const void *if_true,
                               const void *if_false, hpf_index false_step, hpf_index count) {
    switch (size) {
        SELECT_AS(1, int8_t)
        SELECT_AS(2, int16_t)
        SELECT_AS(4, int32_t)
        SELECT_AS(8, int64_t)
    default:
        for (hpf_index i = 0; i < count; i++)
            memmove((char *)to + i * size,
                    mask[i] ? (const char *)if_true + i * size
                            : (const char *)if_false + i * false_step * size,
                    size);
    }
}

HPF_VECTORIZED void hpf_compare(int type, bool differs[], const void *x, const void *y, hpf_index count) {
    switch (type) {
        HPF_WIDE_TYPES(T, for (hpf_index i = 0; i < count; i++) differs[i] =
                              ((const T *)x)[i] != ((const T *)y)[i])
    }
}

hpf_index hpf_compress(size_t size, void *vector, const void *values, const bool mask[], hpf_index count) {
    hpf_index taken = 0;
    while (count > 0 && !mask[count - 1])
        count--;
    /* Without a branch: an element that is not selected is overwritten by the next one that is. */
    HPF_WITH_WIDTH(size, for (hpf_index i = 0; i < count; taken += mask[i++])
                             memcpy((char *)vector + taken * width, (const char *)values + i * width, width))
    return taken;
}

hpf_index hpf_expand(size_t size, void *values, const void *vector, const bool mask[], hpf_index count) {
    hpf_index taken = 0;
    HPF_WITH_WIDTH(size, for (hpf_index i = 0; i < count; i++) if (mask[i]) memcpy(
                             (char *)values + i * width, (const char *)vector + taken++ * width, width))
    return taken;
}

HPF_VECTORIZED bool hpf_places_extend(int64_t places[], int64_t extent, const int64_t indices[],
                                      hpf_index count) {
    int64_t strays = 0;
    for (hpf_index i = 0; i < count; i++) {
        const int64_t is_out = -(int64_t)((uint64_t)indices[i] >= (uint64_t)extent),
                      is_unused = places[i] >> 63;
        strays |= is_out & ~is_unused;
        places[i] = is_out & ~is_unused ? HPF_STRAY : (places[i] * extent + indices[i]) | is_unused;
    }
    return strays == 0;
}
