/* What the rewriter makes of the routines of <hpf.h>, of calls of extrinsic functions, and of reproducible
 * sums. */
#ifndef HPF_LIBRARY_H
#define HPF_LIBRARY_H

#include "base.h"

/* Element types, in the order of C's conversions. HPF_BYTES is any other, which can only be moved. */
enum {
    HPF_BYTES,
    HPF_BOOL,
    HPF_INT8,
    HPF_UINT8,
    HPF_INT16,
    HPF_UINT16,
    HPF_INT32,
    HPF_UINT32,
    HPF_INT64,
    HPF_UINT64,
    HPF_FLOAT,
    HPF_DOUBLE,
    HPF_LONG_DOUBLE,
    HPF_FLOAT_COMPLEX,
    HPF_DOUBLE_COMPLEX,
    HPF_LONG_DOUBLE_COMPLEX
};

/* How two values combine. HPF_COPY takes the second. */
enum { HPF_SUM, HPF_PRODUCT, HPF_MAXIMUM, HPF_MINIMUM, HPF_BIT_AND, HPF_BIT_OR, HPF_BIT_XOR, HPF_COPY };

/* An array as an argument. If the program states no shape, it must be mapped, and has its mapping's. */
typedef struct {
    const char *hpf_name; /* null for an optional argument that is absent */
    const volatile void *hpf_address;
    int hpf_type;
    int hpf_tables;  /* the levels of pointers between the address and the rows */
    int hpf_is_hint; /* the shape is that of a directive, and holds only for plain memory */
    int hpf_rank;    /* 0 if no shape is stated */
    hpf_index hpf_extents[HPF_MAX_RANK];
} hpf_actual;

enum {
    HPF_ON_TRUTH = 1,     /* elements count as 0 or 1 */
    HPF_BACKWARDS = 2,    /* a suffix scan, or a falling order */
    HPF_ALONG_DIM = 4,    /* a scan has a `.dim` */
    HPF_END_OFF = 8,      /* a shift is not circular */
    HPF_GRADE = 16,       /* a sort gives the permutation */
    HPF_REPRODUCIBLE = 32 /* -fhpf-reproducible */
};

typedef struct {
    hpf_site hpf_at;
    const char *hpf_routine;
    int hpf_op, hpf_flags;
    hpf_actual hpf_result, hpf_source, hpf_mask;
    hpf_actual hpf_other; /* a second factor, a merge's values for false, or a scan's segments */
    int hpf_index_count;
    const hpf_actual *hpf_indices;
    hpf_index hpf_dim, hpf_shift;
    int hpf_exclusive;
    /* A scalar of this type: where a reduction puts its result, or a shift's boundary. */
    int hpf_scalar_type;
    void *hpf_scalar;
} hpf_request;

#define HPF_REQUEST(...) (__extension__(&(const hpf_request){__VA_ARGS__}))

/* Collective, unless all arguments are plain memory and the thread is alone. An argument of the wrong shape
 * stops the run. hpf_library_reduce serves dot products too, and returns hpf_scalar. */
void *hpf_library_reduce(const hpf_request *hpf_asked);
long hpf_library_locate(const hpf_request *hpf_asked);
void hpf_library_reduce_dim(const hpf_request *hpf_asked);
void hpf_library_scan(const hpf_request *hpf_asked);
void hpf_library_scatter(const hpf_request *hpf_asked);
void hpf_library_sort(const hpf_request *hpf_asked);
void hpf_library_shift(const hpf_request *hpf_asked);
void hpf_library_spread(const hpf_request *hpf_asked);
void hpf_library_transpose(const hpf_request *hpf_asked);
void hpf_library_reshape(const hpf_request *hpf_asked);
void hpf_library_matmul(const hpf_request *hpf_asked);
void hpf_library_merge(const hpf_request *hpf_asked);
long hpf_library_pack(const hpf_request *hpf_asked);
void hpf_library_unpack(const hpf_request *hpf_asked);

/* A call of an extrinsic function, after its arguments have been evaluated:
 *
 *     call = hpf_extrinsic_open(kind, "f", file, line);
 *     x = hpf_extrinsic_pass(call, &actual, size, is_written);
 *     if (hpf_extrinsic_enter(call, "f@file"))
 *         result = f(x);
 *     hpf_extrinsic_close(call, &result, sizeof result);
 *
 * All are collective. Within another extrinsic function they do nothing. */
enum { HPF_EXTRINSIC_LOCAL, HPF_EXTRINSIC_SERIAL };
typedef struct hpf_extrinsic hpf_extrinsic;

/* Sizes of plain memory that the rewriter does not know: at all, or but for its being a block from malloc. */
#define HPF_SIZE_UNKNOWN ((hpf_bytes) - 1)
#define HPF_SIZE_OF_BLOCK ((hpf_bytes) - 2)

hpf_extrinsic *hpf_extrinsic_open(int hpf_kind, const char *hpf_name, const char *hpf_file, int hpf_line);
void *hpf_extrinsic_pass(hpf_extrinsic *hpf_call, const hpf_actual *hpf_argument, hpf_bytes hpf_size,
                         int hpf_is_written);
int hpf_extrinsic_enter(hpf_extrinsic *hpf_call, const char *hpf_symbol /* as in callees.h */);
void hpf_extrinsic_close(hpf_extrinsic *hpf_call, void *hpf_result, hpf_bytes hpf_size);

/* Opens the body of an extrinsic function. Stops the run if the caller did not know what it called. */
void hpf_extrinsic_require(const char *hpf_name, const char *hpf_file, int hpf_line);

/* A floating-point sum that does not depend on the order of its terms. All zeros is the empty sum. A complex
 * sum is two of these. */
typedef struct {
    __extension__ __int128 hpf_slices[3];
    int hpf_top, hpf_specials;
} hpf_bins;

void hpf_bins_add(hpf_bins *hpf_sum_of, int hpf_type, const void *hpf_terms, hpf_index hpf_length);
void hpf_bins_merge(hpf_bins *hpf_into, const hpf_bins *hpf_from, hpf_index hpf_length);
/* Adds the sum to the value, with one rounding. */
void hpf_bins_finish(const hpf_bins *hpf_sum_of, int hpf_type, void *hpf_value);

/* A loop collects this many terms before it adds them to the bins. */
enum { HPF_TERMS = 512 };

#define HPF_MAKE_ROOM(hpf_name, hpf_type, hpf_length)                                                        \
    (__builtin_expect(hpf_name##_count + (hpf_length) > HPF_TERMS, 0)                                        \
         ? (hpf_bins_add(hpf_mine->hpf_name, hpf_type, hpf_name##_terms, hpf_name##_count),                  \
            (void)(hpf_name##_count = 0))                                                                    \
         : (void)0)

/* A reduction statement, which names `hpf_term` in place of its target. There must be room for the term.
 * Starting from -0.0 would let the compiler turn a loop into memcpy, which is three times slower here. */
#define HPF_BIN(hpf_name, ...)                                                                               \
    (__extension__({                                                                                         \
        __typeof__(*hpf_name##_terms) hpf_term = 0;                                                          \
        __VA_ARGS__;                                                                                         \
        (void)(hpf_name##_terms[hpf_name##_count++] = hpf_term);                                             \
    }))

/* Such sums for the elements of an array that a loop updates. The thread that starts the loop creates them,
 * and after the loop's end finishes them, which is collective. */
typedef struct hpf_tally hpf_tally;
hpf_tally *hpf_tally_create(int hpf_type, const volatile void *hpf_base);
void hpf_tally_add(hpf_tally *hpf_sums, const volatile void *hpf_address, const void *hpf_term);
void hpf_tally_finish(hpf_tally *hpf_sums);

/* As HPF_BIN, for an element. */
#define HPF_TALLY(hpf_sums, hpf_element, ...)                                                                \
    (__extension__({                                                                                         \
        __typeof__(((void)0, hpf_element)) hpf_term = 0;                                                     \
        __VA_ARGS__;                                                                                         \
        hpf_tally_add(hpf_sums, &hpf_element, &hpf_term);                                                    \
    }))

#endif
