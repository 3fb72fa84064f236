/* Passing orders from call to call, and the allocations that fill them. */
#include "access/access.h"
#include "array/acquire.h"
#include "array/copy.h"
#include "mapping/mapping.h"
#include <hpf/chain.h>
#include <limits.h>

/* A function that takes no orders leaves them lying, and may end by longjmp. So they are not read unless one
 * that does has that name. */
static _Thread_local hpf_offer laid_out;

static const hpf_order *order_for(const hpf_offer *taken, int outlet) {
    for (int k = 0; taken && k < taken->hpf_count; k++)
        if (taken->hpf_orders[k].hpf_how && taken->hpf_orders[k].hpf_to == outlet)
            return &taken->hpf_orders[k];
    return NULL;
}

/* Whether the order asks for the base's own block, as a wrapper of malloc does, and not for rows behind it.
 */
static bool is_same_block(const hpf_order *order, const hpf_order *base) {
    const bool fills_result = base->hpf_to == 0 && order->hpf_to > 0 && order->hpf_span == order->hpf_depth;
    return !fills_result && order->hpf_span <= (base->hpf_to > 0);
}

static void inherit(hpf_order *order, const hpf_order *base) {
    const bool is_shared = order->hpf_flags & HPF_SHARED_BLOCK;
    const bool stays_shared = !is_shared && base->hpf_flags & HPF_SHARED_BLOCK && is_same_block(order, base);
    const int span =
        stays_shared ? base->hpf_span : (is_shared ? base->hpf_span : base->hpf_depth) + order->hpf_span;
    order->hpf_how = base->hpf_how;
    order->hpf_root = base->hpf_root;
    order->hpf_depth += base->hpf_depth;
    order->hpf_span = span > base->hpf_span ? span : base->hpf_span;
    order->hpf_held = base->hpf_flags & HPF_UNAWARE ? base->hpf_held : base->hpf_span;
    order->hpf_flags |= stays_shared ? base->hpf_flags : base->hpf_flags & ~HPF_SHARED_BLOCK;
    if (!order->hpf_slot && order->hpf_span == base->hpf_span)
        order->hpf_slot = base->hpf_slot;
}

/* Returns whether the order holds. An array has no room for pointers. */
static bool resolve(hpf_order *order, const hpf_offer *taken) {
    const hpf_order *base = order->hpf_how ? NULL : order_for(taken, order->hpf_from);
    if (base)
        inherit(order, base);
    if (order->hpf_how &&
        (order->hpf_depth + order->hpf_levels > order->hpf_how->hpf_tables || !hpf_in_step()))
        order->hpf_how = NULL;
    if (order->hpf_how && order->hpf_root && !base)
        hpf_table_adopt(order);
    return order->hpf_how;
}

hpf_offer hpf_order_place(const char *callee, const hpf_offer *taken, hpf_order *orders, int count) {
    const hpf_offer before = laid_out;
    bool holds = false;
    for (int k = 0; k < count; k++)
        holds |= resolve(&orders[k], taken);
    laid_out = (hpf_offer){callee, orders, holds ? count : 0, INT_MAX};
    return before;
}

void hpf_order_restore(const hpf_offer *before) { laid_out = *before; }

hpf_offer hpf_order_take(const char *callee) {
    if (laid_out.hpf_count == 0 || strcmp(laid_out.hpf_callee, callee) != 0)
        return (hpf_offer){.hpf_mark = INT_MAX};
    hpf_offer taken = laid_out;
    laid_out.hpf_count = 0;
    taken.hpf_mark = hpf_hold_count();
    for (int k = 0; k < taken.hpf_count; k++)
        if (taken.hpf_orders[k].hpf_how && taken.hpf_orders[k].hpf_flags & HPF_UNAWARE)
            taken.hpf_mark = INT_MAX; /* the caller still needs the copies */
    return taken;
}

const hpf_order *hpf_order_choose(const hpf_offer *taken, hpf_order *orders, int count) {
    for (int k = 0; k < count; k++)
        if (resolve(&orders[k], taken))
            return &orders[k];
    return NULL;
}

static const char *last_held;

void hpf_order_finish(const hpf_offer *taken) {
    if (taken->hpf_mark == INT_MAX)
        return;
    hpf_copy_in_end(&taken->hpf_mark);
    last_held = NULL;
}

/* Gives plain memory to the part of the array that the unaware function is making. */
static void *hold(const hpf_order *order, void *block) {
    hpf_array *array = HPF_PROCESSES && order->hpf_flags & HPF_UNAWARE ? hpf_array_find_mapped(block) : NULL;
    if (!array || array->size == 0)
        return block;
    const int dims = array->rows ? (int)hpf_min(order->hpf_held, hpf_rows_span(array)) : 0;
    const hpf_index size = dims > 0 ? hpf_layout_stride(array->layout, dims - 1) * (hpf_index)array->element
                                    : (hpf_index)array->size;
    const hpf_index begin = ((char *)block - array->address) / size * size;
    if (dims > 0 && last_held == array->address + begin)
        return block;
    last_held = array->address + begin;
    hpf_acquire_memory(HPF_ELEMENTS);
    hpf_holds_open(
        &(hpf_hold){array, hpf_copy_pages_around(array, (hpf_range){begin, begin + size}), true, dims == 0},
        1);
    return block;
}

/* The function that allocates may also set what the shape names, so a shape that does not fit has to wait. */
static hpf_mapping mapping_for(const hpf_order *order, size_t size) {
    const hpf_mapping *how = order->hpf_how;
    if (hpf_shape_fits(how, size))
        return *how;
    return (hpf_mapping){.hpf_name = how->hpf_name,
                         .hpf_at = how->hpf_at,
                         .hpf_kind = HPF_PENDING,
                         .hpf_element = how->hpf_element,
                         .hpf_rank = 1,
                         .hpf_extents = {HPF_DERIVED}};
}

void *hpf_allocate_block(const hpf_order *order, size_t alignment, size_t size, bool zeroed) {
    const hpf_mapping how = mapping_for(order, size);
    hpf_array *array = hpf_array_describe(&how, size, false);
    array->is_provisional = true;
    array->row_rank = how.hpf_tables > 0 ? how.hpf_rank - how.hpf_tables : 0;
    return hpf_array_allocate(array, alignment, zeroed);
}

static void *allocate(const hpf_order *order, size_t alignment, size_t size, bool zeroed) {
    HPF_LOCK_ARRAYS(error);
    const bool is_shared = order->hpf_flags & HPF_SHARED_BLOCK;
    const int span = is_shared ? (int)hpf_min(order->hpf_span, order->hpf_depth) : order->hpf_depth;
    void *block = hpf_is_hopeless(size) || hpf_is_hopeless(alignment) ? NULL
                  : order->hpf_depth < order->hpf_how->hpf_tables
                      ? hpf_table_allocate(order, span, alignment, size)
                  : span > 0 ? hpf_row_allocate(order, span, alignment, size)
                             : hpf_allocate_block(order, alignment, size, zeroed);
    if (!block)
        error = ENOMEM;
    return hold(order, block);
}

void *hpf_order_malloc(const hpf_order *order, hpf_bytes size) {
    return order ? allocate(order, 1, size, false) : malloc(size);
}

void *hpf_order_calloc(const hpf_order *order, hpf_bytes count, hpf_bytes size) {
    size_t total;
    return order && !__builtin_mul_overflow(count, size, &total) ? allocate(order, 1, total, true)
                                                                 : calloc(count, size);
}

void *hpf_order_aligned_alloc(const hpf_order *order, hpf_bytes alignment, hpf_bytes size) {
    return order && hpf_is_power_of_two(alignment) ? allocate(order, alignment, size, false)
                                                   : aligned_alloc(alignment, size);
}

int hpf_order_posix_memalign(const hpf_order *order, void **result, hpf_bytes alignment, hpf_bytes size) {
    if (!order || !hpf_is_power_of_two(alignment) || alignment < sizeof(void *))
        return posix_memalign(result, alignment, size);
    void *block = allocate(order, alignment, size, false);
    if (block)
        *result = block;
    return block ? 0 : ENOMEM;
}

void *hpf_order_realloc(const hpf_order *order, void *old, hpf_bytes size) {
    if (!old)
        return hpf_order_malloc(order, size);
    if (!order)
        return hpf_realloc(old, size);
    if (order->hpf_how->hpf_tables > 0)
        return hold(order, hpf_realloc(old, size));
    const hpf_mapping how = mapping_for(order, size);
    return hold(order, hpf_realloc_as(&how, old, size));
}
