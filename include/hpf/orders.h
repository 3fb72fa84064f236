/* How a mapping reaches the allocations that its pointer comes from. The functions between run as written:
 *
 *     a = HPF_ORDER("matrix", 0, HPF_ORDERS(1, {.hpf_how = mapping}), matrix(n, m));
 *     hpf_complete(mapping, a, 0);
 *
 *     double **matrix(int n, int m) { HPF_TAKE_ORDERS("matrix");
 *         double **rows = hpf_order_malloc(hpf_order_choose(&hpf_ordered, <depth 0>), n * sizeof *rows);
 *         for (int i = 0; i < n; i++)
 *             rows[i] = hpf_order_malloc(hpf_order_choose(&hpf_ordered, <depth 1>), m * sizeof **rows);
 *
 * Orders are addressed to one function, by its name in the summaries. Without an order, it gives plain
 * memory. Tables are plain memory in any case, and tell the extents. The rows of a table are one array, which
 * lives until the last is freed; they hold zeros. */
#ifndef HPF_ORDERS_H
#define HPF_ORDERS_H

#include "callees.h"
#include "mapping.h"

/* An *outlet* is where a function delivers a pointer: 0 is its result, and k + 1 lies behind parameter k. */
typedef struct {
    /* If null, this passes on the order that the running function has taken for outlet `hpf_from`, and the
     * depth and the span count from that order's. */
    const hpf_mapping *hpf_how;
    int hpf_from, hpf_to;
    /* The tables between the mapped pointer and the result or the argument: -1 for that pointer's address. */
    int hpf_depth;
    int hpf_span;   /* there is one such call for each index of so many dimensions */
    int hpf_levels; /* of pointers that the function may keep in the block */
    int hpf_flags;
    const volatile void *hpf_root; /* the mapped pointer, if it is set already */
    const volatile void *hpf_slot; /* the entry of a table that takes the block, if that is known */
    int hpf_held;                  /* the runtime's */
} hpf_order;

enum {
    HPF_SHARED_BLOCK = 1, /* several entries of tables point into the block */
    HPF_VARYING = 2,      /* its size may differ from call to call */
    HPF_UNAWARE = 4 /* the function uses the block as plain memory, so it gets a copy until it returns */
};

typedef struct {
    const char *hpf_callee;
    hpf_order *hpf_orders;
    int hpf_count, hpf_mark;
} hpf_offer;

/* Lays out the orders for a function, and returns those that lay out before. `hpf_taken` may be null. */
hpf_offer hpf_order_place(const char *hpf_callee, const hpf_offer *hpf_taken, hpf_order *hpf_orders,
                          int hpf_count);
void hpf_order_restore(const hpf_offer *hpf_before);
hpf_offer hpf_order_take(const char *hpf_callee);
/* Ends the copies that HPF_UNAWARE has made. */
void hpf_order_finish(const hpf_offer *hpf_taken);
/* The first order that has a mapping, or null. */
const hpf_order *hpf_order_choose(const hpf_offer *hpf_taken, hpf_order *hpf_orders, int hpf_count);

/* The C functions of the same names if the order is null, and otherwise collective. */
void *hpf_order_malloc(const hpf_order *hpf_given, hpf_bytes hpf_size) __attribute__((__malloc__));
void *hpf_order_calloc(const hpf_order *hpf_given, hpf_bytes hpf_count, hpf_bytes hpf_size)
    __attribute__((__malloc__));
void *hpf_order_aligned_alloc(const hpf_order *hpf_given, hpf_bytes hpf_align, hpf_bytes hpf_size);
int hpf_order_posix_memalign(const hpf_order *hpf_given, void **hpf_result, hpf_bytes hpf_align,
                             hpf_bytes hpf_size);
void *hpf_order_realloc(const hpf_order *hpf_given, void *hpf_old, hpf_bytes hpf_size);

#define HPF_ORDERS(hpf_count, ...) __extension__(hpf_order[hpf_count]){__VA_ARGS__}, hpf_count

/* A call of a function that may take the orders. One without any keeps them from a call in its arguments. */
#define HPF_ORDER(hpf_name, hpf_taken, hpf_placed, ...)                                                      \
    (__extension__({                                                                                         \
        const hpf_offer hpf_before __attribute__((__cleanup__(hpf_order_restore), __unused__)) =             \
            hpf_order_place(hpf_name, hpf_taken, hpf_placed);                                                \
        __VA_ARGS__;                                                                                         \
    }))
#define HPF_NO_ORDERS 0, 0

/* The first declaration of a function that allocates for its callers. */
#define HPF_TAKE_ORDERS(hpf_name)                                                                            \
    const hpf_offer hpf_ordered __attribute__((__unused__)) = hpf_order_take(hpf_name)
#define HPF_TAKE_ORDERS_UNAWARE(hpf_name)                                                                    \
    const hpf_offer hpf_ordered __attribute__((__cleanup__(hpf_order_finish), __unused__)) =                 \
        hpf_order_take(hpf_name)

/* The value of an expression, after which a statement runs that may name it `hpf_got`. */
#define HPF_THEN(hpf_statement, ...)                                                                         \
    (__extension__({                                                                                         \
        __auto_type hpf_got = (__VA_ARGS__);                                                                 \
        hpf_statement;                                                                                       \
        hpf_got;                                                                                             \
    }))

/* The argument for a named deallocator of another file. One without a summary calls the C library's `free`,
 * so it gets a mapped allocation as plain memory. */
void *hpf_disown(hpf_function hpf_callee, const volatile void *hpf_address);

#endif
