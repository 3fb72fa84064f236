/* How a mapping reaches the allocation inside a named allocator, which runs as it is written:
 *
 *     a = HPF_ORDER("xmalloc", mapping, 0, 0, xmalloc(size));
 *
 *     void *xmalloc(size_t size) { HPF_TAKE_ORDER("xmalloc", 0);
 *         void *block = hpf_order_malloc(hpf_ordered, size);
 *
 * An order is addressed to one function, by its name in the summaries. Only a wrapper takes it: a function
 * that returns a new block as it got it, and keeps no pointer into it. Any other gives plain memory. */
#ifndef HPF_ORDERS_H
#define HPF_ORDERS_H

#include "access.h"
#include "mapping.h"

typedef struct {
    const hpf_mapping *hpf_how;
    const void *hpf_table; /* if the block is a row of it; see hpf_allocate_row */
    hpf_index hpf_row;
    /* A wrapper needs plain memory while it runs, so the block is mapped when the allocator has returned. */
    int hpf_is_late;
    void *hpf_block; /* the last plain one */
    hpf_bytes hpf_align, hpf_size;
} hpf_order;

/* An order, which may be null, that lies out for a function. */
typedef struct {
    hpf_order *hpf_given;
    const char *hpf_callee;
} hpf_offer;

void hpf_order_pass(hpf_order *hpf_given, const char *hpf_callee);
hpf_offer hpf_order_withdraw(void);
void hpf_order_restore(const hpf_offer *hpf_withdrawn);
/* Withdraws the order that lies out for this function, and returns it; or null. */
hpf_order *hpf_order_take(const char *hpf_callee, int hpf_is_late);
/* Collective. Maps the order's plain block, and returns its address from now on. */
void *hpf_order_fill(const hpf_order *hpf_given, const hpf_mapping *hpf_how);

/* The C functions of the same names if the order is null, and otherwise collective. */
void *hpf_order_malloc(hpf_order *hpf_given, hpf_bytes hpf_size) __attribute__((__malloc__));
void *hpf_order_calloc(hpf_order *hpf_given, hpf_bytes hpf_count, hpf_bytes hpf_size)
    __attribute__((__malloc__));
void *hpf_order_aligned_alloc(hpf_order *hpf_given, hpf_bytes hpf_align, hpf_bytes hpf_size);
int hpf_order_posix_memalign(hpf_order *hpf_given, void **hpf_result, hpf_bytes hpf_align,
                             hpf_bytes hpf_size);
void *hpf_order_realloc(hpf_order *hpf_given, void *hpf_old, hpf_bytes hpf_size);

/* A call of a named allocator. The mapping is evaluated again for a late block. */
#define HPF_ORDER(hpf_name, hpf_wanted, hpf_rows, hpf_number, ...)                                           \
    (__extension__({                                                                                         \
        hpf_order hpf_placed = {hpf_wanted, hpf_rows, hpf_number, 0, 0, 0, 0};                               \
        __auto_type hpf_got = HPF_PASS_ORDER(&hpf_placed, hpf_name, __VA_ARGS__);                            \
        hpf_got && (const volatile void *)hpf_got == hpf_placed.hpf_block                                    \
            ? (__typeof__(hpf_got))hpf_order_fill(&hpf_placed, hpf_wanted)                                   \
            : hpf_got;                                                                                       \
    }))

/* The first declaration of a wrapper. */
#define HPF_TAKE_ORDER(hpf_name, hpf_late)                                                                   \
    hpf_order *const hpf_ordered __attribute__((__unused__)) = hpf_order_take(hpf_name, hpf_late)

/* A call of a function that may take the order. */
#define HPF_PASS_ORDER(hpf_given, hpf_name, ...)                                                             \
    (__extension__({                                                                                         \
        __auto_type hpf_answer = (hpf_order_pass(hpf_given, hpf_name), __VA_ARGS__);                         \
        hpf_order_withdraw();                                                                                \
        hpf_answer;                                                                                          \
    }))

/* A call in the arguments of such a call, which must not take the order. */
#define HPF_WITHOUT_ORDER(...)                                                                               \
    (__extension__({                                                                                         \
        const hpf_offer hpf_aside __attribute__((__cleanup__(hpf_order_restore), __unused__)) =              \
            hpf_order_withdraw();                                                                            \
        __VA_ARGS__;                                                                                         \
    }))

/* The argument for a named deallocator of another file. One without a summary calls the C library's `free`,
 * so it gets a mapped allocation as plain memory. */
void *hpf_disown(hpf_function hpf_callee, const volatile void *hpf_address);

#endif
