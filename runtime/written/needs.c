/* Finding the arrays behind roots and tables of rows. */
#include "array/table.h"
#include "written/demand.h"
#include <hpf/access.h>

/* Farther than this from its array, a hull comes from arithmetic that has wrapped around. */
static const hpf_index wrapped = (hpf_index)1 << 31;
static const hpf_range everything = {0, HPF_FAR};

static hpf_wanted wanted;

bool hpf_needs_are_plain(const hpf_region *region) {
    for (int k = 0; k < region->hpf_need_count; k++)
        if (region->hpf_needs[k].hpf_flags & (HPF_TABLE | HPF_UNROOTED) ||
            HPF_IN_ARENA(region->hpf_needs[k].hpf_root))
            return false;
    return true;
}

static void want(hpf_array *array, hpf_range bytes, bool writes) {
    const hpf_range pages = hpf_copy_pages_around(array, bytes);
    if (array->is_template || hpf_range_is_empty(pages))
        return;
    HPF_EACH(hold, &wanted)
        if (hold->array == array && hold->writes == writes) {
            hold->pages = hpf_range_hull(hold->pages, pages);
            return;
        }
    HPF_PUSH(&wanted, (hpf_hold){array, pages, writes, false});
}

static void want_all(bool writes) {
    HPF_LOCK_ARRAYS(error);
    wanted.newest += wanted.newest == 0;
    HPF_EACH_ARRAY(array) {
        want(array, everything, writes);
        wanted.newest = array->id > wanted.newest ? array->id : wanted.newest;
    }
}

static hpf_array *array_at(uintptr_t address) { return hpf_array_near((const void *)address); }

/* For the need's bytes from any pointer between the two. A root may lie beside its array, as for subscripts
 * that count from 1, and so may the ends of a hull. Returns false if that leaves the array unknown. */
static bool want_around(const hpf_need *need, uintptr_t least, uintptr_t greatest) {
    const bool writes = need->hpf_flags & HPF_WRITES;
    const bool is_bounded = !(need->hpf_flags & HPF_UNBOUNDED) && need->hpf_begin < need->hpf_end &&
                            need->hpf_begin > -HPF_FAR && need->hpf_end < HPF_FAR;
    const uintptr_t begin = least + (uintptr_t)need->hpf_begin, end = greatest + (uintptr_t)need->hpf_end;
    hpf_array *array = array_at(least);
    if (is_bounded && (!array || begin + (end - begin) / 2 - (uintptr_t)array->address >= array->size)) {
        hpf_array *middle = array_at(begin + (end - begin) / 2);
        if (middle && array)
            want(array, everything, writes);
        array = middle ? middle : array;
    }
    if (!array)
        return false;
    const hpf_range bytes = {(hpf_index)(begin - (uintptr_t)array->address),
                             (hpf_index)(end - (uintptr_t)array->address)};
    const bool is_near = bytes.begin > -wrapped && bytes.end < (hpf_index)array->size + wrapped;
    want(array, is_bounded && is_near ? bytes : everything, writes);
    return true;
}

/* Entries that only a guard keeps the text from reading may not exist. */
static bool clip_rows(hpf_entries *entries) {
    hpf_table_order order;
    return hpf_entries_locate(entries, 0, &order) && order.array->layout->rank > 1 &&
           hpf_entries_clip(entries, &order);
}

static bool want_each_row(const uintptr_t table[], hpf_range rows, const hpf_index index[], void *need) {
    (void)index;
    for (hpf_index row = rows.begin; row < rows.end;) {
        uintptr_t least = table[row++], greatest = least;
        if (!HPF_IN_ARENA(least))
            continue;
        const hpf_array *array = array_at(least);
        for (; array && row < rows.end && table[row] - (uintptr_t)array->address < array->size; row++) {
            least = table[row] < least ? table[row] : least;
            greatest = table[row] > greatest ? table[row] : greatest;
        }
        if (!want_around(need, least, greatest))
            return false;
    }
    return true;
}

static bool want_rows(const hpf_need *need) {
    hpf_entries entries = hpf_entries_of(need->hpf_root, HPF_DEPTH_IN(need->hpf_flags));
    if (!entries.table)
        return true;
    for (ptrdiff_t level = 0; level < entries.depth; level++) {
        const hpf_range rows = entries.box[level] =
            (hpf_range){need->hpf_rows[2 * level], need->hpf_rows[2 * level + 1] + 1};
        if (hpf_range_is_empty(rows) || rows.begin < -wrapped || rows.end > wrapped)
            return false;
    }
    entries.is_sure = !(need->hpf_flags & HPF_GUARDED) && entries.depth == 1;
    return (!(need->hpf_flags & HPF_GUARDED) || clip_rows(&entries)) &&
           hpf_entries_each(&entries, want_each_row, (void *)need);
}

static bool want_rooted(const hpf_need *need) {
    const uintptr_t root = (uintptr_t)need->hpf_root;
    if (need->hpf_flags & HPF_UNROOTED)
        return false;
    return need->hpf_flags & HPF_TABLE ? want_rows(need)
                                       : !HPF_IN_ARENA(root) || want_around(need, root, root);
}

const hpf_wanted *hpf_needs_resolve(const hpf_region *region) {
    wanted.count = 0;
    wanted.newest = 0;
    for (int k = 0; k < region->hpf_need_count; k++)
        if (!want_rooted(&region->hpf_needs[k]))
            want_all(region->hpf_needs[k].hpf_flags & HPF_WRITES);
    /* A read that a store's range holds would be counted twice. */
    for (size_t k = wanted.count; k-- > 0;)
        HPF_EACH(other, &wanted)
            if (other->writes && !wanted.items[k].writes && other->array == wanted.items[k].array &&
                hpf_range_holds(other->pages, wanted.items[k].pages)) {
                wanted.items[k] = wanted.items[--wanted.count];
                break;
            }
    wanted.size = 0;
    HPF_EACH(hold, &wanted)
        wanted.size += hpf_range_size(hold->pages);
    return &wanted;
}
