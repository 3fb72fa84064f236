/* What functions do, for the loops of other files that call them.
 *
 * Each file registers a summary of its functions. They name variables and each other by strings, so a summary
 * adds nothing for the linker to find: an external name is itself, a static one is `name@file`, a member is
 * `.name`, `<name@0` is the array that a function keeps from its first argument, and `(type)` stands for
 * every function of that type whose address is taken. A list is such names, with a space after each. A
 * function's name may start with `?`: it is harmless if it has no summary. */
#ifndef HPF_CALLEES_H
#define HPF_CALLEES_H

#include "access.h"

/* The bytes [low, high) behind a pointer parameter. Each bound is a constant plus a scale times the argument
 * `hpf_counter`. */
enum {
    HPF_SPAN_WRITES = 1,
    HPF_SPAN_UNBOUNDED = 2,
    HPF_SPAN_LOADS_POINTERS = 4,
    HPF_SPAN_PREFERS_SHARE = 8 /* the parameter takes mapped arrays only outside parallel loops */
};
typedef struct {
    int hpf_parameter, hpf_flags, hpf_counter /* or -1 */;
    int hpf_low, hpf_low_scale, hpf_high, hpf_high_scale;
} hpf_reach_span;

enum {
    HPF_DOES_OUTPUT = 1,       /* or input, or calls the library */
    HPF_DOES_KEEP_STATE = 2,   /* in a static or thread-local scalar */
    HPF_DOES_STORE = 4,        /* to other memory than its own and its arguments' */
    HPF_DOES_COPY_IN = 8,      /* a mapped array, to a function that may touch it anywhere */
    HPF_DOES_READ_MAPPED = 16, /* through accessors */
    HPF_DOES_WRITE_MAPPED = 32,
    HPF_DOES_DIVIDE = 64,         /* see hpf_function_divides */
    HPF_DOES_RETURN_STATIC = 128, /* perhaps a pointer into a static variable */
    HPF_DOES_NOT_ALLOCATE = 256,  /* although it has the type of an allocator */
    HPF_DOES_REACH_ANYWHERE = 512 /* behind its arguments: it has no spans */
};

/* It includes what the function's callees in the same file do. */
typedef struct {
    const char *hpf_name;     /* empty if the file only takes the address of a function from elsewhere */
    const char *hpf_type;     /* empty if the file does not take its address */
    hpf_function hpf_address; /* may be null */
    int hpf_does, hpf_span_count;
    unsigned long hpf_accepts; /* a bit for each parameter that takes mapped arrays as they are */
    const char *hpf_uses, *hpf_calls;
} hpf_summary;

/* Copies them. The spans are those of the first summary, then those of the second, and so on. */
void hpf_summaries_register(const hpf_summary *hpf_summaries, int hpf_count, const hpf_reach_span *hpf_spans);

#define HPF_BEGIN_SUMMARIES                                                                                  \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wdeprecated-declarations\"")           \
        _Pragma("GCC diagnostic ignored \"-Woverlength-strings\"")
#define HPF_END_SUMMARIES _Pragma("GCC diagnostic pop")
#define HPF_SUMMARIES(hpf_spans, ...)                                                                        \
    do {                                                                                                     \
        HPF_BEGIN_SUMMARIES static const hpf_summary hpf_all[] = {__VA_ARGS__};                              \
        HPF_END_SUMMARIES                                                                                    \
        hpf_summaries_register(hpf_all, (int)(sizeof hpf_all / sizeof *hpf_all), hpf_spans);                 \
    } while (0)

/* Whether the function has a summary. */
int hpf_function_is_known(hpf_function hpf_callee);

/* Whether the function, or one that it calls, may run a parallel loop, create, free or remap a mapped array,
 * or call the library or the system on behalf of all processes. One without a summary does not. */
int hpf_function_divides(hpf_function hpf_callee);

/* One argument of a call in a loop. */
enum {
    HPF_PASSES_VALUE = 1,    /* an integer, from `hpf_least` to `hpf_most` */
    HPF_PASSES_WRITABLE = 2, /* the loop is prepared for stores through it */
    HPF_PASSES_STORED = 4,   /* the loop itself stores to the same array */
    HPF_PASSES_MAPPED = 8,
    HPF_PASSES_MAPPED_ROWS = 16,
    HPF_PASSES_FIXED = 32, /* all iterations pass the same pointer */
    HPF_PASSES_SHARED = 64 /* another iteration uses the element that it points to */
};
typedef struct {
    int hpf_flags;
    int hpf_array; /* from 1, equal for pointers into one shared array; else 0 */
    hpf_index
        hpf_slot; /* so many bytes from the pointer on are no other iteration's; the copy-in's footprint */
    hpf_index hpf_least, hpf_most;
} hpf_passed_argument;

/* A call in a loop, or in a function of the same file that the loop calls. */
typedef struct {
    const char *hpf_callee;   /* empty for a pointer that the loop does not change */
    const char *hpf_spelling; /* for messages */
    const char *hpf_stored;   /* the list of what the loop stores to */
    int hpf_allows;           /* what it may do without harm to this loop */
    int hpf_is_in_table;      /* unless it has a summary, the library's table has said how far it reaches */
    int hpf_argument_count;
    void *hpf_memory; /* the runtime's; null at first */
} hpf_call_site;

/* Null if these calls let their loop run in parallel. Local, and the same on all processes. `hpf_pointers`
 * has an entry for each call, and `hpf_arguments` those of the first call, then of the second, and so on. */
const hpf_obstacle *hpf_callees_hinder(hpf_call_site *hpf_calls, int hpf_count,
                                       const hpf_function *hpf_pointers, hpf_passed_argument *hpf_arguments);

/* The extents of the library's table. All are in elements. */

/* Of a string with its terminator, or at most `hpf_most` bytes of it, in any memory. The answer may be too
 * large. */
hpf_index hpf_extent_prefix(const volatile void *hpf_string, hpf_index hpf_most);
#define hpf_extent_string(hpf_string) hpf_extent_prefix(hpf_string, HPF_INDEX_MAX)
/* The same, but never too large for a plain string. */
hpf_index hpf_extent_length(const volatile void *hpf_string);

/* The bytes in the mapped row that a row pointer leads to; HPF_INDEX_MAX for plain memory. */
hpf_index hpf_extent_row(const volatile void *hpf_row);

HPF_INLINE hpf_index hpf_extent_vector(hpf_index hpf_length, hpf_index hpf_step) {
    return hpf_length > 0 ? (hpf_length - 1) * (hpf_step < 0 ? -hpf_step : hpf_step) + 1 : 0;
}

/* BLAS gives its options as CBLAS's numbers, or as Fortran's letters. */
HPF_INLINE int hpf_is_transposed(hpf_index hpf_option) {
    return hpf_option == 112 || hpf_option == 113 || (hpf_option | 32) == 't' || (hpf_option | 32) == 'c';
}
HPF_INLINE hpf_index hpf_extent_columns(hpf_index hpf_option, hpf_index hpf_rows, hpf_index hpf_columns) {
    return hpf_is_transposed(hpf_option) ? hpf_rows : hpf_columns;
}
HPF_INLINE hpf_index hpf_extent_order(hpf_index hpf_side, hpf_index hpf_left, hpf_index hpf_right) {
    return hpf_side == 141 || (hpf_side | 32) == 'l' ? hpf_left : hpf_right;
}
HPF_INLINE hpf_index hpf_extent_matrix(hpf_index hpf_layout, hpf_index hpf_option, hpf_index hpf_rows,
                                       hpf_index hpf_columns, hpf_index hpf_leading) {
    if (hpf_rows <= 0 || hpf_columns <= 0)
        return 0;
    return (hpf_layout == 101) != hpf_is_transposed(hpf_option) ? (hpf_rows - 1) * hpf_leading + hpf_columns
                                                                : (hpf_columns - 1) * hpf_leading + hpf_rows;
}

/* An extent as a copy-in's footprint, for which 0 would mean unknown. */
HPF_INLINE hpf_bytes hpf_footprint_of(hpf_index hpf_extent) {
    return hpf_extent > 0 ? (hpf_bytes)hpf_extent : 1;
}

/* In a loop, a copy-in may lie at another address. These turn pointers into it back into the program's: a
 * call's result, and what the call stores through an argument. Both stand inside HPF_CALL. */
void *hpf_copy_in_origin(const volatile void *hpf_address);
void hpf_copy_in_watch(volatile void *hpf_pointer /* to a pointer, or null */);

#define HPF_COPY_IN_RESULT(...)                                                                              \
    (__extension__({                                                                                         \
        __auto_type hpf_returned = (__VA_ARGS__);                                                            \
        (__typeof__(hpf_returned))hpf_copy_in_origin(hpf_returned);                                          \
    }))

#define HPF_COPY_IN_END(...)                                                                                 \
    (__extension__({                                                                                         \
        __auto_type hpf_watched = (__VA_ARGS__);                                                             \
        hpf_copy_in_watch(hpf_watched);                                                                      \
        hpf_watched;                                                                                         \
    }))

/* In step. For strtok_r and strsep, which go on where `*hpf_next` points if `hpf_string` is null; for strtok,
 * `hpf_next` is null. Copies in that string, inside HPF_CALL. */
void hpf_copy_in_rest(const volatile void *hpf_string, char *const *hpf_next, const char *hpf_file,
                      int hpf_line);

#endif
