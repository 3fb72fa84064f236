/* The allocations inside named allocators. */
#include "mapping/mapping.h"
#include <hpf/orders.h>

/* An allocator that is no wrapper leaves its order lying, and may end by longjmp. So the order itself is not
 * read unless a wrapper has that name. */
static _Thread_local hpf_offer laid_out;

void hpf_order_pass(hpf_order *order, const char *callee) {
    laid_out = (hpf_offer){order && hpf_in_step() ? order : NULL, callee};
}

hpf_offer hpf_order_withdraw(void) {
    const hpf_offer offer = laid_out;
    laid_out.hpf_given = NULL;
    return offer;
}

void hpf_order_restore(const hpf_offer *withdrawn) { laid_out = *withdrawn; }

hpf_order *hpf_order_take(const char *callee, int is_late) {
    if (!laid_out.hpf_given || strcmp(laid_out.hpf_callee, callee) != 0)
        return NULL;
    laid_out.hpf_given->hpf_is_late |= is_late;
    return hpf_order_withdraw().hpf_given;
}

static bool is_due(const hpf_order *order) { return order && !order->hpf_is_late; }

static void *note(hpf_order *order, void *block, size_t alignment, size_t size) {
    if (order) {
        order->hpf_block = block;
        order->hpf_align = alignment;
        order->hpf_size = size;
    }
    return block;
}

void *hpf_order_malloc(hpf_order *order, hpf_bytes size) {
    if (!is_due(order))
        return note(order, malloc(size), 1, size);
    return order->hpf_table ? hpf_allocate_row(order->hpf_how, order->hpf_table, order->hpf_row, size)
                            : hpf_malloc(order->hpf_how, size);
}

void *hpf_order_calloc(hpf_order *order, hpf_bytes count, hpf_bytes size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || !is_due(order))
        return note(order, calloc(count, size), 1, total);
    return order->hpf_table ? hpf_order_malloc(order, total) : hpf_calloc(order->hpf_how, count, size);
}

/* An aligned row is always late, since hpf_order_fill has to see whether it fits. */
void *hpf_order_aligned_alloc(hpf_order *order, hpf_bytes alignment, hpf_bytes size) {
    return is_due(order) && !order->hpf_table ? hpf_aligned_alloc(order->hpf_how, alignment, size)
                                              : note(order, aligned_alloc(alignment, size), alignment, size);
}

int hpf_order_posix_memalign(hpf_order *order, void **result, hpf_bytes alignment, hpf_bytes size) {
    if (is_due(order) && !order->hpf_table)
        return hpf_posix_memalign(order->hpf_how, result, alignment, size);
    const int error = posix_memalign(result, alignment, size);
    if (!error)
        note(order, *result, alignment, size);
    return error;
}

void *hpf_order_realloc(hpf_order *order, void *old, hpf_bytes size) {
    if (!old)
        return hpf_order_malloc(order, size);
    if (order && order->hpf_table)
        return hpf_realloc(old, size);
    void *block = is_due(order) ? hpf_realloc_as(order->hpf_how, old, size) : hpf_realloc(old, size);
    /* A block that is copied in for the wrapper comes back plain. */
    return hpf_array_find(block) ? block : note(order, block, 1, size);
}

static void *allocate_for(const hpf_order *order, const hpf_mapping *how) {
    if (!order->hpf_table)
        return hpf_aligned_alloc(how, order->hpf_align, order->hpf_size);
    /* Rows lie one after another, so only some sizes keep them aligned. */
    if (order->hpf_size % order->hpf_align != 0)
        return NULL;
    void *row = hpf_allocate_row(how, order->hpf_table, order->hpf_row, order->hpf_size);
    if ((uintptr_t)row % order->hpf_align == 0)
        return row;
    hpf_free(row);
    return NULL;
}

/* A block for which no mapped memory can be had stays plain. */
void *hpf_order_fill(const hpf_order *order, const hpf_mapping *how) {
    HPF_LOCK_ARRAYS(error);
    void *const plain = order->hpf_block;
    if (order->hpf_align == 0)
        return plain;
    if (!HPF_PROCESSES && !order->hpf_table) {
        hpf_array *array = hpf_array_describe(how, order->hpf_size, true);
        array->allocated = true;
        hpf_array_adopt(array, plain);
        return plain;
    }
    void *mapped = allocate_for(order, how);
    if (!mapped)
        return plain;
    hpf_memcpy(mapped, plain, order->hpf_size);
    hpf_free(plain);
    return mapped;
}
