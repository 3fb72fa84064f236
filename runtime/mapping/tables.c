/* The tables that the program allocates for a mapped pointer. They tell which row an allocation is, and how
 * many there will be. */
#include "array/table.h"
#include "base/hash.h"
#include "mapping/mapping.h"

/* A table may have so many more entries than its shape says, as for subscripts from 1. */
enum { MOST_SPARE = 8 };

typedef struct table {
    hpf_known_table known;
    int depth, span;
    hpf_position at;   /* of its first `span` dimensions, with the extents of the first `depth` */
    hpf_index next[2]; /* the entries for a table and for a block that come without a slot */
} table;

/* All that lies behind one first table. */
typedef struct family {
    hpf_family common;
    uint64_t directive;
    size_t table_count;
    table *latest[HPF_MAX_RANK]; /* at each depth */
    LIST_ENTRY(family) by_age;
} family;

static LIST_HEAD(, family) families = LIST_HEAD_INITIALIZER(families); /* the newest first */

static family *family_of(const table *t) { return (family *)t->at.family; }

static uint64_t directive_of(const hpf_mapping *how) {
    return hpf_mix(hpf_mix(hpf_digest(how->hpf_name, strlen(how->hpf_name)), (uint64_t)how->hpf_at.hpf_line),
                   (uint64_t)how->hpf_tables);
}

static table *table_at(const volatile void *entry, hpf_index count) {
    return (table *)hpf_known_table_overlapping(entry, count);
}

static void forget(table *t) {
    family *own = family_of(t);
    hpf_known_table_remove(&t->known);
    if (own && own->latest[t->depth] == t)
        own->latest[t->depth] = NULL;
    if (own && --own->table_count == 0) {
        LIST_REMOVE(own, by_age);
        HPF_FREE(&own->common.arrays);
        free(own);
    }
    free(t);
}

void hpf_table_forget(const void *address) {
    table *t = hpf_in_step() ? table_at(address, 1) : NULL;
    if (t)
        forget(t);
}

static family *start_family(const hpf_mapping *how) {
    static uint64_t last_id;
    family *new = hpf_new(1, sizeof *new);
    new->common.id = ++last_id;
    new->directive = directive_of(how);
    LIST_INSERT_HEAD(&families, new, by_age);
    return new;
}

/* The tables that it overlaps have gone without notice. */
static void add(table model) {
    family *own = family_of(&model);
    if (own)
        own->table_count++;
    for (table *stale; (stale = table_at(model.known.begin, model.known.length));)
        forget(stale);
    table *t = hpf_duplicate(&model, sizeof model);
    hpf_known_table_add(&t->known);
    if (own)
        own->latest[t->depth] = t;
}

void hpf_table_adopt(const hpf_order *order) {
    const hpf_mapping *how = order->hpf_how;
    const hpf_index length = how->hpf_extents[0];
    const table *t = table_at(order->hpf_root, 2);
    const bool is_known =
        t && (t->known.is_allocated || (t->known.begin == order->hpf_root && t->known.length == length &&
                                        family_of(t)->directive == directive_of(how)));
    if (!is_known && length > 0 && length < HPF_FAR / (hpf_index)sizeof(void *) &&
        !HPF_IN_ARENA(order->hpf_root))
        add((table){.known = {(const void *const *)order->hpf_root, length, false},
                    .at.family = &start_family(how)->common});
}

static table *latest_table(const hpf_mapping *how, int depth) {
    const uint64_t directive = directive_of(how);
    family *each;
    LIST_FOREACH(each, &families, by_age)
        if (each->directive == directive)
            return each->latest[depth];
    return NULL;
}

/* The extent of the table's own dimension. One that is a shared block spans those before it too. */
static hpf_index length_of(const table *t) {
    hpf_index length = t->known.length;
    for (int dim = t->span; dim < t->depth; dim++)
        length /= hpf_max(t->at.extents[dim], 1);
    return hpf_max(length, 1);
}

static void find_entry(const hpf_order *order, const table *t, hpf_index entry, hpf_position *at) {
    const hpf_index shape = order->hpf_how->hpf_extents[t->depth], length = length_of(t);
    *at = t->at;
    at->extents[t->depth] = shape > 0 && length > shape + MOST_SPARE ? shape : length;
    const bool is_root = order->hpf_depth == 1 && order->hpf_root == t->known.begin;
    if (t->depth == 0 && shape > 0 && (shape != length || is_root) && order->hpf_root && order->hpf_slot) {
        entry = (const void *const *)order->hpf_slot - (const void *const *)order->hpf_root;
        at->extents[0] = shape;
    }
    for (int dim = t->depth; dim > t->span; dim--) {
        const hpf_index extent = dim == t->depth ? length : hpf_max(at->extents[dim], 1);
        at->index[dim] = entry % extent;
        entry /= extent;
    }
    at->index[t->span] = entry;
}

bool hpf_position_find(const hpf_order *order, int span, hpf_position *at) {
    const bool is_block = order->hpf_depth == order->hpf_how->hpf_tables;
    table *t = order->hpf_slot ? table_at(order->hpf_slot, 1) : NULL;
    const bool has_slot = t && t->depth + 1 >= span && t->depth < order->hpf_depth;
    if (!has_slot)
        t = latest_table(order->hpf_how, (is_block ? span : order->hpf_depth) - 1);
    if (!t || !family_of(t))
        return false;
    find_entry(order, t,
               has_slot ? (const void *const *)order->hpf_slot - t->known.begin
                        : t->next[is_block]++ % t->known.length,
               at);
    return true;
}

/* One more entry lets hpf_complete look beyond the last. */
void *hpf_table_allocate(const hpf_order *order, int span, size_t alignment, size_t size) {
    void *memory = hpf_plain_zeros(alignment, size + sizeof(void *));
    table t = {
        .known = {memory, (hpf_index)(size / sizeof(void *)), true}, .depth = order->hpf_depth, .span = span};
    if (!memory || t.known.length == 0)
        return memory;
    if (t.depth == 0)
        t.at.family = &start_family(order->hpf_how)->common;
    else
        hpf_position_find(order, span, &t.at);
    add(t);
    return memory;
}
