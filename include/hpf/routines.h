/* The routines of <hpf.h> on whole arrays; docs/library.md describes them. A result that is an array comes
 * first. Optional arguments are designators, as in hpf_sum(a, .mask = m).
 *
 * The macros give a call its type and let any compiler parse it. The rewriter checks and replaces it. */
#ifndef HPF_ROUTINES_H
#define HPF_ROUTINES_H

#if defined __GNUC__ && __INCLUDE_LEVEL__ > 0
#pragma GCC system_header
#endif

/* x = hpf_sum(a, .mask) */
#define hpf_sum(...) HPF_ON_ELEMENTS("sum", __VA_ARGS__)
#define hpf_product(...) HPF_ON_ELEMENTS("product", __VA_ARGS__)
#define hpf_maxval(...) HPF_ON_ELEMENTS("maxval", __VA_ARGS__)
#define hpf_minval(...) HPF_ON_ELEMENTS("minval", __VA_ARGS__)
#define hpf_iall(...) HPF_ON_ELEMENTS("iall", __VA_ARGS__)
#define hpf_iany(...) HPF_ON_ELEMENTS("iany", __VA_ARGS__)
#define hpf_iparity(...) HPF_ON_ELEMENTS("iparity", __VA_ARGS__)
#define hpf_count(...) HPF_ON_ARRAYS(long, "count", __VA_ARGS__)
#define hpf_all(...) HPF_ON_ARRAYS(int, "all", __VA_ARGS__)
#define hpf_any(...) HPF_ON_ARRAYS(int, "any", __VA_ARGS__)
#define hpf_parity(...) HPF_ON_ARRAYS(int, "parity", __VA_ARGS__)

/* offset = hpf_maxloc(a, .mask): of the first such element in row-major order, or -1. */
#define hpf_maxloc(...) HPF_ON_ARRAYS(long, "maxloc", __VA_ARGS__)
#define hpf_minloc(...) HPF_ON_ARRAYS(long, "minloc", __VA_ARGS__)

#define hpf_dot_product(hpf_x, hpf_y)                                                                        \
    HPF_ON_ARRAYS(__typeof__(HPF_ELEMENT_OF(hpf_x) * HPF_ELEMENT_OF(hpf_y)), "dot_product", hpf_x, hpf_y)

/* hpf_sum_dim(r, a, dim, .mask) */
#define hpf_sum_dim(...) HPF_WITH_NUMBER("sum_dim", __VA_ARGS__)
#define hpf_product_dim(...) HPF_WITH_NUMBER("product_dim", __VA_ARGS__)
#define hpf_maxval_dim(...) HPF_WITH_NUMBER("maxval_dim", __VA_ARGS__)
#define hpf_minval_dim(...) HPF_WITH_NUMBER("minval_dim", __VA_ARGS__)
#define hpf_iall_dim(...) HPF_WITH_NUMBER("iall_dim", __VA_ARGS__)
#define hpf_iany_dim(...) HPF_WITH_NUMBER("iany_dim", __VA_ARGS__)
#define hpf_iparity_dim(...) HPF_WITH_NUMBER("iparity_dim", __VA_ARGS__)
#define hpf_count_dim(...) HPF_WITH_NUMBER("count_dim", __VA_ARGS__)
#define hpf_all_dim(...) HPF_WITH_NUMBER("all_dim", __VA_ARGS__)
#define hpf_any_dim(...) HPF_WITH_NUMBER("any_dim", __VA_ARGS__)
#define hpf_parity_dim(...) HPF_WITH_NUMBER("parity_dim", __VA_ARGS__)

/* hpf_sum_prefix(r, a, .mask, .segment, .exclusive, .dim) */
#define hpf_sum_prefix(...) HPF_ON_ARRAYS(void, "sum_prefix", __VA_ARGS__)
#define hpf_product_prefix(...) HPF_ON_ARRAYS(void, "product_prefix", __VA_ARGS__)
#define hpf_maxval_prefix(...) HPF_ON_ARRAYS(void, "maxval_prefix", __VA_ARGS__)
#define hpf_minval_prefix(...) HPF_ON_ARRAYS(void, "minval_prefix", __VA_ARGS__)
#define hpf_iall_prefix(...) HPF_ON_ARRAYS(void, "iall_prefix", __VA_ARGS__)
#define hpf_iany_prefix(...) HPF_ON_ARRAYS(void, "iany_prefix", __VA_ARGS__)
#define hpf_iparity_prefix(...) HPF_ON_ARRAYS(void, "iparity_prefix", __VA_ARGS__)
#define hpf_count_prefix(...) HPF_ON_ARRAYS(void, "count_prefix", __VA_ARGS__)
#define hpf_all_prefix(...) HPF_ON_ARRAYS(void, "all_prefix", __VA_ARGS__)
#define hpf_any_prefix(...) HPF_ON_ARRAYS(void, "any_prefix", __VA_ARGS__)
#define hpf_parity_prefix(...) HPF_ON_ARRAYS(void, "parity_prefix", __VA_ARGS__)
#define hpf_copy_prefix(...) HPF_ON_ARRAYS(void, "copy_prefix", __VA_ARGS__)
#define hpf_sum_suffix(...) HPF_ON_ARRAYS(void, "sum_suffix", __VA_ARGS__)
#define hpf_product_suffix(...) HPF_ON_ARRAYS(void, "product_suffix", __VA_ARGS__)
#define hpf_maxval_suffix(...) HPF_ON_ARRAYS(void, "maxval_suffix", __VA_ARGS__)
#define hpf_minval_suffix(...) HPF_ON_ARRAYS(void, "minval_suffix", __VA_ARGS__)
#define hpf_iall_suffix(...) HPF_ON_ARRAYS(void, "iall_suffix", __VA_ARGS__)
#define hpf_iany_suffix(...) HPF_ON_ARRAYS(void, "iany_suffix", __VA_ARGS__)
#define hpf_iparity_suffix(...) HPF_ON_ARRAYS(void, "iparity_suffix", __VA_ARGS__)
#define hpf_count_suffix(...) HPF_ON_ARRAYS(void, "count_suffix", __VA_ARGS__)
#define hpf_all_suffix(...) HPF_ON_ARRAYS(void, "all_suffix", __VA_ARGS__)
#define hpf_any_suffix(...) HPF_ON_ARRAYS(void, "any_suffix", __VA_ARGS__)
#define hpf_parity_suffix(...) HPF_ON_ARRAYS(void, "parity_suffix", __VA_ARGS__)
#define hpf_copy_suffix(...) HPF_ON_ARRAYS(void, "copy_suffix", __VA_ARGS__)

/* hpf_sum_scatter(base, a, index..., .mask) */
#define hpf_sum_scatter(...) HPF_ON_ARRAYS(void, "sum_scatter", __VA_ARGS__)
#define hpf_product_scatter(...) HPF_ON_ARRAYS(void, "product_scatter", __VA_ARGS__)
#define hpf_maxval_scatter(...) HPF_ON_ARRAYS(void, "maxval_scatter", __VA_ARGS__)
#define hpf_minval_scatter(...) HPF_ON_ARRAYS(void, "minval_scatter", __VA_ARGS__)
#define hpf_iall_scatter(...) HPF_ON_ARRAYS(void, "iall_scatter", __VA_ARGS__)
#define hpf_iany_scatter(...) HPF_ON_ARRAYS(void, "iany_scatter", __VA_ARGS__)
#define hpf_iparity_scatter(...) HPF_ON_ARRAYS(void, "iparity_scatter", __VA_ARGS__)
#define hpf_count_scatter(...) HPF_ON_ARRAYS(void, "count_scatter", __VA_ARGS__)
#define hpf_all_scatter(...) HPF_ON_ARRAYS(void, "all_scatter", __VA_ARGS__)
#define hpf_any_scatter(...) HPF_ON_ARRAYS(void, "any_scatter", __VA_ARGS__)
#define hpf_parity_scatter(...) HPF_ON_ARRAYS(void, "parity_scatter", __VA_ARGS__)
#define hpf_copy_scatter(...) HPF_ON_ARRAYS(void, "copy_scatter", __VA_ARGS__)

/* hpf_sort_up(r, a), hpf_grade_up(permutation, a) */
#define hpf_sort_up(...) HPF_ON_ARRAYS(void, "sort_up", __VA_ARGS__)
#define hpf_sort_down(...) HPF_ON_ARRAYS(void, "sort_down", __VA_ARGS__)
#define hpf_grade_up(...) HPF_ON_ARRAYS(void, "grade_up", __VA_ARGS__)
#define hpf_grade_down(...) HPF_ON_ARRAYS(void, "grade_down", __VA_ARGS__)

/* hpf_cshift(r, a, shift, .dim), hpf_eoshift(r, a, shift, .dim, .boundary), hpf_spread(r, a, dim) */
#define hpf_cshift(...) HPF_WITH_NUMBER("cshift", __VA_ARGS__)
#define hpf_eoshift(...) HPF_WITH_NUMBER("eoshift", __VA_ARGS__)
#define hpf_spread(...) HPF_WITH_NUMBER("spread", __VA_ARGS__)

/* hpf_transpose(r, a), hpf_reshape(r, a), hpf_matmul(r, a, b), hpf_merge(r, if_true, if_false, mask) */
#define hpf_transpose(...) HPF_ON_ARRAYS(void, "transpose", __VA_ARGS__)
#define hpf_reshape(...) HPF_ON_ARRAYS(void, "reshape", __VA_ARGS__)
#define hpf_matmul(...) HPF_ON_ARRAYS(void, "matmul", __VA_ARGS__)
#define hpf_merge(...) HPF_ON_ARRAYS(void, "merge", __VA_ARGS__)

/* count = hpf_pack(vector, a, mask), hpf_unpack(r, vector, mask) */
#define hpf_pack(...) HPF_ON_ARRAYS(long, "pack", __VA_ARGS__)
#define hpf_unpack(...) HPF_ON_ARRAYS(void, "unpack", __VA_ARGS__)

/* The program may have macros with the names of the optional arguments. */
#pragma push_macro("mask")
#pragma push_macro("segment")
#pragma push_macro("exclusive")
#pragma push_macro("dim")
#pragma push_macro("boundary")
#undef mask
#undef segment
#undef exclusive
#undef dim
#undef boundary

#define HPF_OPTIONS                                                                                          \
    const volatile void *mask, *segment;                                                                     \
    long dim;                                                                                                \
    _Bool exclusive;                                                                                         \
    long double _Complex boundary

__extension__ struct hpf_array_arguments {
    const char *hpf_routine;
    const volatile void *hpf_0, *hpf_1, *hpf_2, *hpf_3, *hpf_4, *hpf_5, *hpf_6, *hpf_7, *hpf_8;
    HPF_OPTIONS;
};

__extension__ struct hpf_number_arguments {
    const char *hpf_routine;
    const volatile void *hpf_0, *hpf_1;
    long hpf_2;
    HPF_OPTIONS;
};

#undef HPF_OPTIONS
#pragma pop_macro("mask")
#pragma pop_macro("segment")
#pragma pop_macro("exclusive")
#pragma pop_macro("dim")
#pragma pop_macro("boundary")

/* Defined nowhere, so that the linker says what is wrong with a call that was not rewritten. */
extern void (*const hpf_library_needs_compiling_with_hpfcc)(void);

#define HPF_ROUTINE(hpf_result, hpf_arguments, ...)                                                          \
    (__extension__(hpf_result(*)(struct hpf_arguments))                                                      \
         hpf_library_needs_compiling_with_hpfcc)(__extension__(struct hpf_arguments){__VA_ARGS__})
#define HPF_ON_ARRAYS(hpf_result, ...) HPF_ROUTINE(hpf_result, hpf_array_arguments, __VA_ARGS__)
#define HPF_WITH_NUMBER(...) HPF_ROUTINE(void, hpf_number_arguments, __VA_ARGS__)
#define HPF_ON_ELEMENTS(hpf_routine, ...)                                                                    \
    HPF_ON_ARRAYS(__typeof__(HPF_ELEMENT_OF(HPF_FIRST_OF(__VA_ARGS__, 0))), hpf_routine, __VA_ARGS__)
#define HPF_FIRST_OF(hpf_first, ...) hpf_first

/* An lvalue of the type, which is never read. */
#define HPF_SOME(hpf_type) (*(hpf_type *)4096)
/* What a pointer or array type leads to; any other type stays. Class 5 is that of pointers. */
#define HPF_INNER_TYPE(hpf_type)                                                                             \
    __typeof__(*__builtin_choose_expr(__builtin_classify_type(HPF_SOME(hpf_type)) == 5, HPF_SOME(hpf_type),  \
                                      &HPF_SOME(hpf_type)))

/* A value of the promoted type of an array's elements; an int if they are structs or unions. */
#define HPF_ELEMENT_OF(hpf_a)                                                                                \
    ({                                                                                                       \
        typedef HPF_INNER_TYPE(__typeof__(hpf_a)) hpf_e1;                                                    \
        typedef HPF_INNER_TYPE(hpf_e1) hpf_e2;                                                               \
        typedef HPF_INNER_TYPE(hpf_e2) hpf_e3;                                                               \
        typedef HPF_INNER_TYPE(hpf_e3) hpf_e4;                                                               \
        typedef HPF_INNER_TYPE(hpf_e4) hpf_e5;                                                               \
        typedef HPF_INNER_TYPE(hpf_e5) hpf_e6;                                                               \
        typedef HPF_INNER_TYPE(hpf_e6) hpf_e7;                                                               \
        typedef HPF_INNER_TYPE(hpf_e7) hpf_e8;                                                               \
        +__builtin_choose_expr(__builtin_classify_type(HPF_SOME(hpf_e8)) < 10, HPF_SOME(hpf_e8), 0);         \
    })

#endif
