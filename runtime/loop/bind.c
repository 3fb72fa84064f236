/* Finding the arrays that a nest's views point into. This runs for every run of a nest. */
#include "array/table.h"
#include "loop/plan.h"
#include "mapping/mapping.h"
#include <hpf/access.h>

static bool is_plain(const volatile void *address) {
    if (!HPF_PROCESSES || !HPF_IN_ARENA(address))
        return true;
    const hpf_array *array = hpf_array_near(address);
    return array && array->copied_in > 0;
}

static hpf_target bind_to(const hpf_view *view, hpf_array *array, uintptr_t root) {
    const hpf_index bytes = (hpf_index)(root - (uintptr_t)array->address),
                    element = (hpf_index)array->element;
    const hpf_index offset = bytes == 0 ? 0 : bytes / element;
    return (hpf_target){.array = array,
                        .root = (char *)root,
                        .offset = offset,
                        .usable = view->hpf_element == array->element && offset * element == bytes &&
                                  !array->is_template};
}

static hpf_target bind_pointer(const hpf_view *view, const volatile void *root) {
    hpf_array *array = hpf_array_find_mapped(root);
    if (array)
        return bind_to(view, array, (uintptr_t)root);
    return (hpf_target){.root = (char *)root,
                        .usable =
                            !root || (is_plain(root) && !(HPF_PROCESSES && view->hpf_flags & HPF_WRITES))};
}

/* The entries of a table that the nest may use. */
static hpf_entries entries_of(const hpf_nest *nest, const hpf_view *view) {
    hpf_range box[HPF_MAX_RANK];
    hpf_levels_box(nest->hpf_levels, nest->hpf_depth, box);
    hpf_entries entries = hpf_entries_of(view->hpf_root, HPF_DEPTH_IN(view->hpf_flags));
    entries.is_sure =
        !(view->hpf_flags & HPF_GUARDED) && !hpf_levels_have_hull(nest->hpf_levels, nest->hpf_depth);
    unsigned levels = 0;
    for (int k = 0; k < entries.depth; k++) {
        const hpf_subscript *subscript = &view->hpf_subscripts[k];
        hpf_term term;
        if (subscript->hpf_flags & HPF_ANY ||
            !hpf_subscript_resolve(subscript, nest->hpf_levels, box, &term)) {
            entries.is_sure = false;
            continue;
        }
        entries.box[k] = (hpf_range){0, 0};
        for (int r = 0; r < view->hpf_references; r++) {
            hpf_index offset = view->hpf_offsets ? view->hpf_offsets[(ptrdiff_t)r * view->hpf_rank + k] : 0;
            entries.box[k] = hpf_range_hull(entries.box[k], hpf_term_in(hpf_term_shift(term, offset), box));
        }
        /* A diagonal, or a step over tables, leaves out parts of the box. */
        const bool is_last = k + 1 == entries.depth;
        entries.is_sure &= term.low == term.high && (term.level < 0 || !(levels >> term.level & 1)) &&
                           (is_last || hpf_abs(term.scale) <= 1);
        levels |= term.level < 0 ? 0 : 1U << term.level;
    }
    return entries;
}

/* Entries that were found to be in order while one nest was bound. Its views mostly name the same ones. */
enum { REMEMBERED = 8 };
typedef struct {
    int count;
    struct {
        hpf_entries entries;
        uintptr_t zero;
        hpf_index stride;
    } items[REMEMBERED];
} memo;

static bool is_remembered(const memo *known, const hpf_entries *entries, const hpf_table_order *order) {
    for (int k = 0; k < known->count; k++) {
        const hpf_entries *tested = &known->items[k].entries;
        bool holds = tested->table == entries->table && tested->depth == entries->depth &&
                     known->items[k].zero == order->zero && known->items[k].stride == order->strides[0];
        for (int level = 0; holds && level < entries->depth; level++)
            holds = hpf_range_holds(tested->box[level], entries->box[level]);
        if (holds)
            return true;
    }
    return false;
}

/* Tries the entries with their neighbors first, for the sake of the other views of a stencil. */
static bool are_in_order(const hpf_entries *entries, const hpf_table_order *order, memo *known) {
    enum { MARGIN = 2 };
    if (is_remembered(known, entries, order))
        return true;
    hpf_entries around = *entries;
    around.is_sure = false;
    around.is_whole = true;
    for (int level = 0; level < entries->depth; level++) {
        const hpf_range own = entries->box[level];
        const hpf_index margin = hpf_range_size(own) > MARGIN ? MARGIN : 0;
        around.box[level] =
            hpf_range_meet((hpf_range){own.begin - margin, own.end + margin}, order->rows[level]);
        around.is_whole &= hpf_range_holds(order->rows[level], own);
    }
    if (!around.is_whole || !hpf_entries_follow(&around, order))
        return hpf_entries_follow(entries, order);
    if (known->count < REMEMBERED)
        known->items[known->count++] = (__typeof__(*known->items)){around, order->zero, order->strides[0]};
    return true;
}

/* A table whose entries are the consecutive rows of an array is just another way to name that array. */
static hpf_target bind_table(const hpf_nest *nest, const hpf_view *view, bool counted, memo *known) {
    hpf_entries entries = entries_of(nest, view);
    hpf_table_order order;
    if (!hpf_entries_locate(&entries, view->hpf_rank - entries.depth, &order))
        return (hpf_target){0};
    hpf_target target = bind_to(view, order.array, order.zero);
    if (counted)
        hpf_entries_clip(&entries, &order);
    /* Behind a spare first element, each row ends in the array's next, where a subscript without bounds
     * cannot go. */
    const bool may_miss =
        order.array->size != order.array->bytes && view->hpf_subscripts[entries.depth].hpf_flags & HPF_ANY;
    target.usable = target.usable && counted && !may_miss && are_in_order(&entries, &order, known);
    return target;
}

static hpf_target bind_view(const hpf_nest *nest, int number, memo *known) {
    const hpf_view *view = &nest->hpf_views[number];
    if (view->hpf_flags & HPF_TABLE && view->hpf_root)
        return bind_table(nest, view, nest->hpf_flags & HPF_USES_VIEWS, known);
    return bind_pointer(view, view->hpf_root);
}

/* Whether its elements have owners of their own: along some axis, a dimension is divided, or the whole array
 * is aligned with one place. */
static bool is_distributed(const hpf_array *array) {
    for (int axis = 0; array && axis < array->layout->axis_count; axis++)
        if (array->layout->pinned[axis] < 0 || !array->layout->is_replicated[axis])
            return array->size > 0;
    return false;
}

int hpf_bind_in_place(const hpf_nest *nest, hpf_target targets[]) {
    memo known;
    known.count = 0;
    bool all = nest->hpf_flags & HPF_USES_VIEWS || HPF_PROCESSES;
    for (int number = 0; all && number < nest->hpf_view_count; number++) {
        hpf_target *target = &targets[number];
        const hpf_view *view = &nest->hpf_views[number];
        if (number > 0 && target[-1].array && !((view[-1].hpf_flags | view->hpf_flags) & HPF_TABLE) &&
            view[-1].hpf_root == view->hpf_root && view[-1].hpf_element == view->hpf_element) {
            *target = target[-1];
            continue;
        }
        *target = bind_view(nest, number, &known);
        int twin = target->array ? 0 : number;
        while (targets[twin].array != target->array)
            twin++;
        target->twin = twin;
    }
    for (int k = 0; k < nest->hpf_home_count; k++) {
        int number = nest->hpf_homes[k];
        if (!all)
            targets[number] = bind_view(nest, number, &known);
        if (is_distributed(targets[number].array))
            return number;
    }
    return -1;
}

bool hpf_targets_are_displaced(const hpf_nest *nest, const hpf_target targets[]) {
    for (int number = 0; HPF_PROCESSES && number < nest->hpf_view_count; number++)
        if (targets[number].array && targets[number].array->declared)
            return true;
    return false;
}

int hpf_bind(const hpf_nest *nest, hpf_target targets[]) {
    const int home = hpf_bind_in_place(nest, targets);
    if (!hpf_targets_are_displaced(nest, targets))
        return home;
    for (int number = 0; number < nest->hpf_view_count; number++)
        if (targets[number].array)
            hpf_array_restore(targets[number].array);
    return hpf_bind_in_place(nest, targets);
}

static bool has_no_plain_row(const uintptr_t rows[], hpf_range range, const hpf_index index[],
                             void *context) {
    (void)index;
    (void)context;
    for (hpf_index row = range.begin; row < range.end; row++)
        if (rows[row] && is_plain((const void *)rows[row]))
            return false;
    return true;
}

/* Any of the entries may be a plain row that was swapped in. In doubt, the answer is yes. */
static bool names_plain_row(hpf_entries entries) {
    hpf_table_order order;
    if (!hpf_entries_locate(&entries, 0, &order))
        return true;
    if (order.array->layout->rank == 1 && !entries.is_sure && !hpf_allocated_table_at(entries.table, 2))
        return false; /* The length of such a table has nothing to do with the array's. */
    return !hpf_entries_clip(&entries, &order) || !hpf_entries_each(&entries, has_no_plain_row, NULL);
}

/* Entries that the program never set differ between processes, so these have to agree on the answer. */
static bool stores_to_plain_rows(const hpf_nest *nest, const hpf_root *root) {
    bool viewed = false, regular = true, plain = false;
    memo known;
    known.count = 0;
    for (const hpf_view *view = nest->hpf_views; view < nest->hpf_views + nest->hpf_view_count; view++) {
        if (view->hpf_root != root->hpf_pointer ||
            !(view->hpf_flags & HPF_TABLE && view->hpf_flags & HPF_WRITES))
            continue;
        viewed = true;
        if (bind_table(nest, view, true, &known).usable)
            continue;
        regular = false;
        plain |= names_plain_row(entries_of(nest, view));
    }
    if (!viewed)
        plain = names_plain_row(hpf_entries_of(root->hpf_pointer, HPF_DEPTH_IN(root->hpf_flags)));
    if (!viewed || !regular)
        hpf_all_or(&plain, sizeof plain);
    return plain;
}

bool hpf_has_opaque_stores(const hpf_nest *nest) {
    for (int k = 0; HPF_PROCESSES && k < nest->hpf_root_count; k++) {
        const hpf_root *root = &nest->hpf_roots[k];
        const void *pointer = (const void *)root->hpf_pointer;
        if (root->hpf_flags & HPF_OPAQUE && pointer && is_plain(pointer) &&
            (!(root->hpf_flags & HPF_TABLE) || stores_to_plain_rows(nest, root)))
            return true;
    }
    return false;
}

void hpf_table_expand(void *table, size_t each, const void *patterns, const int *kinds,
                      const volatile void *const *roots, int count) {
    for (size_t k = 0; k < (size_t)count; k++) {
        void *entry =
            memcpy((char *)table + k * each, (const char *)patterns + (size_t)kinds[k] * each, each);
        if (roots[k])
            *(const volatile void **)entry = roots[k];
    }
}
