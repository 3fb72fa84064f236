/* What a file that is built with -fhpf-check calls.
 *
 * While a marked loop runs, each thread traces the memory that its iterations touch. At the loop's end the
 * traces of all threads and processes are compared. A marked loop inside another that is not one of its
 * levels has traces of its own, so a thread has a stack of them.
 *
 * The macros take a tag that is unique in the file, so that nested uses do not hide each other's names. */
#ifndef HPF_CHECK_H
#define HPF_CHECK_H

#include "loop.h"
#include "mapping.h"

/* Collective. From now on, processes compare what they are about to do before they communicate. */
void hpf_check_start(void);
/* The sequential code has come this far; for the message if the processes turn out to have diverged. */
void hpf_check_place(const char *hpf_file, int hpf_line);
#define HPF_PLACED(...) (hpf_check_place(__FILE__, __LINE__), __VA_ARGS__)

/* What the directives of a nest assert. */
typedef struct {
    hpf_site hpf_at;
    int hpf_flags;
    int hpf_depth;           /* how many indices name an iteration, at most */
    const char *hpf_indices; /* their names, each followed by a space */
    /* The line of each level that is said to be independent, or 0. */
    int hpf_lines[HPF_MAX_RANK];
    int hpf_resident_depth; /* of the outermost level that is said to be resident, from 1; or 0 */
    int hpf_resident_line;
} hpf_claim;

enum {
    HPF_CLAIM_FORALL = 1, /* only that no statement stores twice to one place */
    HPF_CLAIM_READS = 2   /* iterations store to nothing that they share */
};

typedef struct hpf_ledger hpf_ledger;

/* Collective for a nest, which they borrow; local for an inner loop, which has none. The second stops the run
 * if the claim was false. */
hpf_ledger *hpf_check_begin(const hpf_claim *hpf_said, const hpf_nest *hpf_description);
void hpf_check_end(hpf_ledger *const *hpf_checked);
/* Each thread brackets its iterations with these. */
int hpf_check_enter(hpf_ledger *hpf_checked);
void hpf_check_leave(const int *hpf_entered);
/* Starts an iteration of a loop of the thread's innermost claim. */
void hpf_check_iteration(int hpf_depth, hpf_index hpf_value);

/* Declarations that last to the end of their block. */
#define HPF_CHECK_LOOP(hpf_tag, hpf_description, ...)                                                        \
    static const hpf_claim hpf_claim_##hpf_tag = {__VA_ARGS__};                                              \
    hpf_ledger *const hpf_ledger_##hpf_tag __attribute__((__cleanup__(hpf_check_end))) =                     \
        hpf_check_begin(&hpf_claim_##hpf_tag, hpf_description)
#define HPF_CHECK_THREAD(hpf_tag)                                                                            \
    const int hpf_entered_##hpf_tag __attribute__((__cleanup__(hpf_check_leave), __unused__)) =              \
        hpf_check_enter(hpf_ledger_##hpf_tag)

/* A place in the source that reads or writes memory. */
typedef struct {
    hpf_site hpf_at;
    const char *hpf_text;
    int hpf_writes;
    int hpf_skip; /* how many of the innermost claims do not apply, since they reduce it */
    int hpf_root; /* as in HPF_ROOT, or -1 */
    /* For naming an element that is not mapped: the array that the reference starts from, or null. */
    const char *hpf_array;
    int hpf_rank;
    hpf_bytes hpf_element;
    /* For a statement of a forall: its number from 1, and the loops around it. */
    int hpf_statement, hpf_depth;
    const char *hpf_indices;
} hpf_reference;

/* `hpf_origin` is the address of the reference's hpf_array. */
void hpf_check_access(const hpf_reference *hpf_by, const volatile void *hpf_address, hpf_bytes hpf_size,
                      const volatile void *hpf_origin);

#define HPF_UNWRAP(...) __VA_ARGS__
#define HPF_REFERENCE(hpf_tag, hpf_fields)                                                                   \
    static const hpf_reference hpf_reference_##hpf_tag = {HPF_UNWRAP hpf_fields}

/* The same lvalue, traced. */
#define HPF_TRACED(hpf_tag, hpf_fields, hpf_origin, ...)                                                     \
    (*(__extension__({                                                                                       \
        HPF_REFERENCE(hpf_tag, hpf_fields);                                                                  \
        __auto_type hpf_place_##hpf_tag = &(__VA_ARGS__);                                                    \
        hpf_check_access(&hpf_reference_##hpf_tag, hpf_place_##hpf_tag, sizeof *hpf_place_##hpf_tag,         \
                         hpf_origin);                                                                        \
        hpf_place_##hpf_tag;                                                                                 \
    })))

/* A call of memcpy or its kin, whose arguments are assigned to the three variables on their way. */
#define HPF_TRACED_BYTES(hpf_tag, hpf_first, hpf_second, ...)                                                \
    (__extension__({                                                                                         \
        HPF_REFERENCE(hpf_tag##_0, hpf_first);                                                               \
        HPF_REFERENCE(hpf_tag##_1, hpf_second);                                                              \
        const void *hpf_argument0_##hpf_tag = 0, *hpf_argument1_##hpf_tag = 0;                               \
        hpf_bytes hpf_argument2_##hpf_tag = 0;                                                               \
        __auto_type hpf_result_##hpf_tag = __VA_ARGS__;                                                      \
        hpf_check_access(&hpf_reference_##hpf_tag##_0, hpf_argument0_##hpf_tag, hpf_argument2_##hpf_tag, 0); \
        hpf_check_access(&hpf_reference_##hpf_tag##_1, hpf_argument1_##hpf_tag, hpf_argument2_##hpf_tag, 0); \
        hpf_result_##hpf_tag;                                                                                \
    }))
#define HPF_TRACED_POINTER(hpf_variable, ...) ((void *)(hpf_bytes)(hpf_variable = (__VA_ARGS__)))

/* Says that each iteration has this memory for itself, in all but the `hpf_skip` innermost claims. Returns
 * the address, which it takes as a number lest compilers think that it reads the memory. */
void *hpf_check_private(hpf_bytes hpf_address, hpf_bytes hpf_size, int hpf_skip);

/* The same variable or compound literal. */
#define HPF_PRIVATE(hpf_skip, ...)                                                                           \
    (*(__typeof__(__VA_ARGS__) *)hpf_check_private((hpf_bytes) & (__VA_ARGS__), sizeof(__VA_ARGS__),         \
                                                   hpf_skip))

/* A place in the source where `hpf_text` is subscripted. */
typedef struct {
    hpf_site hpf_at;
    const char *hpf_text;
    int hpf_kind;
} hpf_indexing;

enum {
    HPF_OF_ARRAY,    /* whose type has the extent */
    HPF_OF_POINTER,  /* that may point into a mapped array, or beside one */
    HPF_OF_MAPPED,   /* a pointer with a directive of its own */
    HPF_OF_ROW,      /* an entry of a table of row pointers */
    HPF_OF_ROW_TABLE /* the table itself */
};

void hpf_check_refuse(const hpf_indexing *hpf_by, hpf_index hpf_subscript_value, hpf_index hpf_low,
                      hpf_index hpf_high) __attribute__((__noreturn__));
void hpf_check_offset(const hpf_indexing *hpf_by, const volatile void *hpf_pointer, hpf_index hpf_offset,
                      hpf_bytes hpf_element);

/* `array[subscript]` and `pointer[subscript]`, within bounds. */
#define HPF_BOUNDED(hpf_tag, hpf_fields, hpf_array, ...)                                                     \
    (*(__extension__({                                                                                       \
        static const hpf_indexing hpf_indexing_##hpf_tag = {HPF_UNWRAP hpf_fields};                          \
        __auto_type hpf_row_##hpf_tag = &hpf_array;                                                          \
        const hpf_index hpf_k_##hpf_tag = (hpf_index)(0 + (__VA_ARGS__));                                    \
        if (hpf_k_##hpf_tag < 0 || hpf_k_##hpf_tag >= HPF_EXTENT(*hpf_row_##hpf_tag))                        \
            hpf_check_refuse(&hpf_indexing_##hpf_tag, hpf_k_##hpf_tag, 0,                                    \
                             HPF_EXTENT(*hpf_row_##hpf_tag) - 1);                                            \
        *hpf_row_##hpf_tag + hpf_k_##hpf_tag;                                                                \
    })))
#define HPF_BOUNDED_POINTER(hpf_tag, hpf_fields, hpf_pointer, ...)                                           \
    (*(__extension__({                                                                                       \
        static const hpf_indexing hpf_indexing_##hpf_tag = {HPF_UNWRAP hpf_fields};                          \
        __auto_type hpf_row_##hpf_tag = hpf_pointer;                                                         \
        const hpf_index hpf_k_##hpf_tag = (hpf_index)(0 + (__VA_ARGS__));                                    \
        hpf_check_offset(&hpf_indexing_##hpf_tag, hpf_row_##hpf_tag, hpf_k_##hpf_tag,                        \
                         sizeof *hpf_row_##hpf_tag);                                                         \
        hpf_row_##hpf_tag + hpf_k_##hpf_tag;                                                                 \
    })))

#endif
