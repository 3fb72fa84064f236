/* Reading tables of pointers without trusting them. */
#include "array/table.h"
#include "comm/comm.h"
#include <hpf/access.h>
#include <malloc.h>
#include <search.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LATEST_START = 8 };

static void *known_tables;

static int compare(const void *one, const void *other) {
    const hpf_known_table *a = one, *b = other;
    return ((uintptr_t)a->begin >= (uintptr_t)b->begin + (size_t)b->length * sizeof(void *)) -
           ((uintptr_t)b->begin >= (uintptr_t)a->begin + (size_t)a->length * sizeof(void *));
}

void hpf_known_table_add(hpf_known_table *table) {
    if (!tsearch(table, &known_tables, compare))
        hpf_fail_alone(NULL, "out of memory for a table of rows");
}

void hpf_known_table_remove(hpf_known_table *table) { tdelete(table, &known_tables, compare); }

hpf_known_table *hpf_known_table_overlapping(const volatile void *entry, hpf_index count) {
    const hpf_known_table wanted = {(const void *const *)entry, count, false};
    hpf_known_table *const *found = (hpf_known_table *const *)tfind(&wanted, &known_tables, compare);
    return found ? *found : NULL;
}

static uintptr_t heap_begin;

__attribute__((constructor)) static void find_heap(void) {
    heap_begin = (uintptr_t)sbrk(0) - mallinfo2().arena;
}

/* Most tables lie in the heap, which saves the system call. */
static bool is_readable(uintptr_t address) {
    if (address < hpf_page_size() || address % sizeof(void *) != 0 || HPF_IN_ARENA(address))
        return false;
    if (address - heap_begin < (uintptr_t)sbrk(0) - heap_begin)
        return true;
    HPF_KEEP_ERRNO;
    unsigned char is_resident;
    return mincore((void *)(address - address % hpf_page_size()), 1, &is_resident) == 0;
}

static uintptr_t address_of(const void *table, hpf_index index) {
    return (uintptr_t)table + (uintptr_t)index * sizeof(void *);
}

__attribute__((no_sanitize("address"))) static const void *load(uintptr_t address) {
    return *(const void *const *)address;
}

bool hpf_table_is_readable(const void *table) { return is_readable(address_of(table, 1)); }

const void *hpf_table_entry(const void *table, hpf_index index) {
    return is_readable(address_of(table, index)) ? load(address_of(table, index)) : NULL;
}

/* The pointer that the program itself names is trusted to lead to a table. */
static bool exists(const hpf_entries *entries, int level, const void *table, hpf_index index) {
    const uintptr_t address = address_of(table, index);
    if (!table || HPF_IN_ARENA(table))
        return false;
    const bool is_beside_root =
        level == 0 && address / hpf_page_size() == address_of(table, 1) / hpf_page_size();
    return entries->is_sure || is_beside_root || is_readable(address);
}

hpf_entries hpf_entries_of(const volatile void *table, int depth) {
    hpf_entries all = {.table = (const void *)table, .depth = depth};
    for (int level = 0; level < depth; level++)
        all.box[level] = (hpf_range){-HPF_FAR, HPF_FAR};
    return all;
}

/* Subscripts may start a little later still in a table that is known. */
static bool may_start_at(const void *table, hpf_index index) {
    return hpf_in_step() && hpf_allocated_table_at((const void *)address_of(table, index), 1);
}

/* The row behind the entry that is most likely to exist. If that is plain, it may be the unused one of a
 * table that counts from 1. */
static const void *probe(const hpf_entries *entries, int level, const void *table, hpf_index index[]) {
    if (level == entries->depth || !table)
        return table;
    const hpf_range range = entries->box[level];
    const bool is_given = entries->is_sure || hpf_range_size(range) == 1;
    const hpf_index first = is_given ? range.begin : range.begin > 0 ? 1 : range.end <= 0 ? -1 : 0;
    const void *likeliest = NULL;
    for (hpf_index k = first; k <= (is_given ? first : LATEST_START); k++) {
        if (k == first + 2 && !(hpf_in_step() && hpf_allocated_table_at(table, LATEST_START + 1)))
            break;
        index[level] = k;
        const bool is_there = k < first + 2 ? exists(entries, level, table, k) : may_start_at(table, k);
        const void *row = is_there ? probe(entries, level + 1, load(address_of(table, k)), index) : NULL;
        if (row && hpf_array_near(row))
            return row;
        likeliest = k == first ? row : likeliest;
    }
    return likeliest;
}

const void *hpf_entries_probe(const hpf_entries *entries, hpf_index index[]) {
    return probe(entries, 0, entries->table, index);
}

const void *hpf_first_row(const volatile void *table, int depth) {
    const hpf_entries all = hpf_entries_of(table, depth);
    hpf_index index[HPF_MAX_RANK];
    return probe(&all, 0, all.table, index);
}

bool hpf_entries_locate(const hpf_entries *entries, int row_rank, hpf_table_order *order) {
    const void *row = probe(entries, 0, entries->table, order->probe);
    hpf_array *array = order->array = hpf_array_find_mapped(row);
    if (!array || array->size == 0 || entries->depth > array->layout->rank)
        return false;
    const hpf_layout *layout = array->layout;
    row_rank = row_rank > 0 ? row_rank : array->row_rank;
    const int first = row_rank > 0 ? (int)hpf_max(layout->rank - row_rank - entries->depth, 0) : 0;
    order->zero = (uintptr_t)row;
    for (int level = 0; level < entries->depth; level++) {
        order->strides[level] = hpf_layout_stride(layout, first + level) * (hpf_index)array->element;
        order->zero -= (uintptr_t)order->probe[level] * (uintptr_t)order->strides[level];
    }
    /* A row's pointer may stand a little before its first element. */
    const hpf_index row_size = order->strides[entries->depth - 1];
    hpf_index number =
        hpf_floor_div((hpf_index)((uintptr_t)row - (uintptr_t)array->address) + row_size / 2, row_size);
    for (int level = entries->depth - 1; level >= 0; level--) {
        const hpf_index extent = layout->extents[first + level];
        const hpf_index carry = first + level > 0 ? hpf_floor_div(number, extent) : 0;
        const hpf_index begin = order->probe[level] - (number - carry * extent);
        order->rows[level] = (hpf_range){begin, begin + extent};
        number = carry;
    }
    return true;
}

static bool may_be_row(const void *table, hpf_index index) {
    const uintptr_t entry = (uintptr_t)hpf_table_entry(table, index);
    return HPF_IN_ARENA(entry) || is_readable(entry - entry % sizeof(void *));
}

/* A table of unknown length is taken to have just the array's rows, unless what lies beside those may be a
 * further one, such as a periodic neighbor. That may be no entry at all, so the processes have to agree. */
bool hpf_entries_clip(hpf_entries *entries, const hpf_table_order *order) {
    hpf_entries clipped = *entries;
    bool guesses = false, is_doubtful = false;
    const void *table = entries->table;
    for (int level = 0; level < entries->depth && !entries->is_sure; level++) {
        const uintptr_t probed = address_of(table, order->probe[level]);
        const hpf_range all = entries->box[level], rows = order->rows[level];
        if (!hpf_allocated_table_at((const void *)probed, 1) && !hpf_range_holds(rows, all)) {
            guesses = true;
            is_doubtful |= (all.begin < rows.begin && may_be_row(table, rows.begin - 1)) ||
                           (all.end > rows.end && may_be_row(table, rows.end));
            clipped.box[level] = hpf_range_meet(all, rows);
        }
        table = load(probed);
    }
    if (guesses)
        hpf_all_or(&is_doubtful, sizeof is_doubtful);
    if (!is_doubtful)
        *entries = clipped;
    return !is_doubtful;
}

/* The subscripts that exist, if they lie in one known table and in no other. */
static hpf_range within_table(const void *table, hpf_range range) {
    const bool is_bounded = range.begin > -HPF_FAR && range.end < HPF_FAR;
    const hpf_range sought = is_bounded ? range : (hpf_range){0, 2};
    const hpf_known_table *known =
        hpf_range_is_empty(range)
            ? NULL
            : hpf_allocated_table_at((const void *)address_of(table, sought.begin), hpf_range_size(sought));
    if (!known)
        return range;
    const hpf_index begin = (hpf_index)((uintptr_t)known->begin - (uintptr_t)table) / (hpf_index)sizeof table,
                    end = begin + known->length;
    const bool is_alone =
        (sought.begin >= begin ||
         !hpf_known_table_overlapping((const void *)address_of(table, sought.begin), begin - sought.begin)) &&
        (sought.end <= end ||
         !hpf_known_table_overlapping((const void *)address_of(table, end), sought.end - end));
    return is_alone ? hpf_range_meet(range, (hpf_range){begin, end}) : range;
}

static bool is_unset(uintptr_t entry) {
    return !load(entry) && hpf_allocated_table_at((const void *)entry, 1);
}

static bool visit_level(const hpf_entries *entries, int level, const void *table, hpf_index index[],
                        hpf_rows_visitor *visit, void *context) {
    const hpf_range range = entries->is_sure || entries->is_whole ? entries->box[level]
                                                                  : within_table(table, entries->box[level]);
    if (hpf_range_is_empty(range))
        return true;
    if (range.begin <= -HPF_FAR || range.end >= HPF_FAR || !exists(entries, level, table, range.begin) ||
        !exists(entries, level, table, range.end - 1))
        return false;
    if (level + 1 == entries->depth)
        return visit(table, range, index, context);
    for (index[level] = range.begin; index[level] < range.end; index[level]++) {
        const uintptr_t entry = address_of(table, index[level]);
        if (!is_unset(entry) && !visit_level(entries, level + 1, load(entry), index, visit, context))
            return false;
    }
    return true;
}

bool hpf_entries_each(const hpf_entries *entries, hpf_rows_visitor *visit, void *context) {
    hpf_index index[HPF_MAX_RANK];
    return visit_level(entries, 0, entries->table, index, visit, context);
}

typedef struct {
    const hpf_table_order *order;
    int last;
} prediction;

/* Stops at the first entry that does not, since the table may end there. */
static bool rows_follow(const uintptr_t rows[], hpf_range range, const hpf_index index[], void *context) {
    const prediction *p = context;
    uintptr_t zero = p->order->zero;
    for (int level = 0; level < p->last; level++)
        zero += (uintptr_t)index[level] * (uintptr_t)p->order->strides[level];
    const uintptr_t size = (uintptr_t)p->order->strides[p->last];
    for (hpf_index row = range.begin; row < range.end; row++)
        if ((uintptr_t)load((uintptr_t)&rows[row]) != zero + (uintptr_t)row * size &&
            !is_unset((uintptr_t)&rows[row]))
            return false;
    return true;
}

bool hpf_entries_follow(const hpf_entries *entries, const hpf_table_order *order) {
    return hpf_entries_each(entries, rows_follow, &(prediction){order, entries->depth - 1});
}
