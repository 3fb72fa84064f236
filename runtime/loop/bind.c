/* Finding the arrays that a nest's views point into. This runs for every run of a nest. */
#include "loop/plan.h"
#include <hpf/access.h>

static bool is_plain(const volatile void *address) {
    if (!HPF_PROCESSES || !HPF_IN_ARENA(address))
        return true;
    const hpf_array *array = hpf_array_find(address);
    return array && array->copied_in > 0;
}

static hpf_target bind_pointer(const hpf_view *view, const volatile void *root) {
    hpf_target target = {.array = hpf_array_find_mapped(root), .root = (char *)root};
    if (!target.array) {
        target.usable = !root || (is_plain(root) && !(HPF_PROCESSES && view->hpf_flags & HPF_WRITES));
        return target;
    }
    const hpf_array *array = target.array;
    size_t bytes = (size_t)(target.root - array->address);
    target.offset = bytes == 0 ? 0 : (hpf_index)(bytes / array->element);
    target.usable = view->hpf_element == array->element && (size_t)target.offset * array->element == bytes &&
                    !array->is_template;
    return target;
}

/* The entries of a table that the nest may use. Returns whether it surely uses the first of them. */
static bool table_rows(const hpf_nest *nest, const hpf_view *view, hpf_range *rows) {
    hpf_range box[HPF_MAX_RANK];
    hpf_levels_box(nest->hpf_levels, nest->hpf_depth, box);
    bool sure = !(view->hpf_flags & HPF_GUARDED) && !hpf_levels_have_hull(nest->hpf_levels, nest->hpf_depth);
    hpf_term term;
    *rows = (hpf_range){-HPF_FAR, HPF_FAR};
    if (view->hpf_subscripts->hpf_flags & HPF_ANY ||
        !hpf_subscript_resolve(view->hpf_subscripts, nest->hpf_levels, box, &term))
        return false;
    *rows = (hpf_range){0, 0};
    for (int r = 0; r < view->hpf_references; r++) {
        hpf_index offset = view->hpf_offsets ? view->hpf_offsets[(ptrdiff_t)r * view->hpf_rank] : 0;
        *rows = hpf_range_hull(*rows, hpf_term_in(hpf_term_shift(term, offset), box));
    }
    return sure && term.low == term.high;
}

/* The entry that is most likely to exist. */
static hpf_index probe_of(hpf_range rows, bool sure) {
    return sure ? rows.begin : rows.begin > 0 ? 1 : rows.end <= 0 ? -1 : 0;
}

/* Stops at the first entry that does not, since the table may end there. */
static bool rows_follow(const uintptr_t table[], hpf_range rows, uintptr_t zero, size_t row_size) {
    for (hpf_index row = rows.begin; row < rows.end; row++)
        if (table[row] != zero + (uintptr_t)row * row_size)
            return false;
    return true;
}

/* A table whose entries are the consecutive rows of an array is just another way to name that array. */
static hpf_target bind_table(const hpf_nest *nest, const hpf_view *view, bool counted) {
    const uintptr_t *table = (const uintptr_t *)view->hpf_root;
    if (!is_plain(table))
        return (hpf_target){0};
    hpf_range rows;
    bool sure = table_rows(nest, view, &rows);
    hpf_index probe = probe_of(rows, sure);
    hpf_target target = bind_pointer(view, ((const void *const *)table)[probe]);
    if (!target.array)
        return (hpf_target){0};

    const hpf_layout *layout = target.array->layout;
    hpf_index row = hpf_max(hpf_layout_stride(layout, 0), 1);
    size_t row_size = (size_t)row * target.array->element;
    uintptr_t zero = table[probe] - (uintptr_t)probe * row_size;
    target.offset -= probe * row;
    target.root -= (size_t)probe * row_size;
    /* Entries that might not exist are not read. Only a table that starts with the array's first row is known
     * to end with its last. */
    hpf_index shift = hpf_floor_div(target.offset, row);
    hpf_range all = {-shift, layout->dims[0].extent - shift};
    if (shift == 0)
        rows = hpf_range_meet(rows, all);
    target.usable = target.usable && counted && hpf_range_holds(all, rows) && (shift == 0 || sure) &&
                    rows_follow(table, rows, zero, row_size);
    return target;
}

static hpf_target bind_view(const hpf_nest *nest, int number) {
    const hpf_view *view = &nest->hpf_views[number];
    if (view->hpf_flags & HPF_TABLE && view->hpf_root)
        return bind_table(nest, view, nest->hpf_flags & HPF_USES_VIEWS);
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

int hpf_bind(const hpf_nest *nest, hpf_target targets[]) {
    bool all = nest->hpf_flags & HPF_USES_VIEWS || HPF_PROCESSES;
    for (int number = 0; all && number < nest->hpf_view_count; number++) {
        hpf_target *target = &targets[number];
        *target = bind_view(nest, number);
        target->twin = target->array ? 0 : number;
        while (targets[target->twin].array != target->array)
            target->twin++;
    }
    for (int k = 0; k < nest->hpf_home_count; k++) {
        int number = nest->hpf_homes[k];
        if (!all)
            targets[number] = bind_view(nest, number);
        if (is_distributed(targets[number].array))
            return number;
    }
    return -1;
}

/* Any of the entries may be a plain row that was swapped in. In doubt, the answer is yes. */
static bool names_plain_row(const void *const table[], hpf_range rows, bool sure) {
    const hpf_array *array = hpf_array_find_mapped(table[probe_of(rows, sure)]);
    if (!array)
        return true;
    if (!sure)
        rows =
            hpf_range_meet(rows, (hpf_range){0, array->layout->rank > 1 ? array->layout->dims[0].extent : 0});
    for (hpf_index row = rows.begin; row < rows.end; row++) {
        if (table[row] && is_plain(table[row]))
            return true;
        if (!sure && hpf_array_find_mapped(table[row]) != array)
            break; /* This is no table of the array's rows, and its length is unknown. */
    }
    return false;
}

/* Entries that the program never set differ between processes, so these have to agree on the answer. */
static bool stores_to_plain_rows(const hpf_nest *nest, const void *const table[]) {
    bool viewed = false, regular = true, plain = false;
    for (const hpf_view *view = nest->hpf_views; view < nest->hpf_views + nest->hpf_view_count; view++) {
        if (view->hpf_root != table || !(view->hpf_flags & HPF_TABLE && view->hpf_flags & HPF_WRITES))
            continue;
        viewed = true;
        if (bind_table(nest, view, true).usable)
            continue;
        hpf_range rows;
        bool sure = table_rows(nest, view, &rows);
        regular = false;
        plain |= names_plain_row(table, rows, sure);
    }
    if (!viewed)
        plain = names_plain_row(table, (hpf_range){-HPF_FAR, HPF_FAR}, false);
    if (!viewed || !regular)
        hpf_all_or(&plain, sizeof plain);
    return plain;
}

bool hpf_has_opaque_stores(const hpf_nest *nest) {
    for (int k = 0; HPF_PROCESSES && k < nest->hpf_root_count; k++) {
        const hpf_root *root = &nest->hpf_roots[k];
        const void *pointer = (const void *)root->hpf_pointer;
        if (root->hpf_flags & HPF_OPAQUE && pointer && is_plain(pointer) &&
            (!(root->hpf_flags & HPF_TABLE) || stores_to_plain_rows(nest, (const void *const *)pointer)))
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
