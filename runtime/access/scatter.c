/* Dense copies of plain memory are combined whole; all other partial results come in batches, each a log of
 * cells. The order depends only on which thread of which process updated which elements, so reruns give the
 * same bits, and nothing needs atomics. */
#include "access/access.h"
#include "access/accessor.h"
#include "access/reduction.h"
#include "array/acquire.h"

typedef enum {
    IN_PLACE,     /* plain memory, which no other process has results for */
    EVERYWHERE,   /* plain memory: every process combines the results of all */
    AT_OWNERS,    /* a mapped array: the results go to the owners, as positions in their shares */
    THROUGH_COPY, /* a mapped array in an undivided nest: elements are read, combined and written */
} route;

/* Nanoseconds for a byte of an all-reduce, and for one of a gathered log, whose single cells take 32. */
static const double per_reduced_byte = 0.4, per_gathered_byte = 2;

struct hpf_scatter {
    const hpf_nest *nest;
    const hpf_root *root;
    int root_number;
    uintptr_t base;
    route route;
    hpf_scope *scopes, *scopes_end; /* those with cells left to pack */

    /* Dense copies of plain memory come first. One process combines each straight into the array. With
     * several, thread 0's copy grows to the hull of all, takes in the others, and goes into an all-reduce. */
    enum { BATCHES, OF_THREADS, OF_PROCESSES } stage;
    hpf_scope *next_copy;
    hpf_range hull;
    hpf_all_reduce reduction;
    void *received;
    size_t gathered; /* bytes */

    hpf_log batch;
    bool more_batches;
    hpf_log_entry *record; /* the one being yielded, or null before the batch's first */
    size_t yielded;        /* of its bytes */

    /* AT_OWNERS */
    hpf_array *array;
    hpf_log *outgoing;
    hpf_all_to_all all;
    int sender;

    /* THROUGH_COPY: the elements of `record`. */
    hpf_buffer copy;
};

static hpf_partial_array *partial_of(const hpf_scatter *scatter, hpf_scope *scope) {
    return hpf_scope_partial(scope, scatter->nest, scatter->root_number);
}

/* What the processes agree on, as the greatest of each. Addresses differ between them, but offsets do not. */
enum { BEFORE, AFTER, SIZE, HAS_CELLS, LACKS_ROOM, FACT_COUNT };
/* Up to this, an all-reduce is as cheap as any message. */
enum { SHORT_HULL = 4096 };

static bool agree(hpf_scatter *scatter, hpf_range own, bool has_cells) {
    const hpf_index base = (hpf_index)scatter->base;
    hpf_partial_array *first = partial_of(scatter, scatter->scopes);
    first->form = HPF_PARTIAL_COPIED; /* so that it is cleared, even if the thread had no updates */
    const bool is_empty = hpf_range_is_empty(own);
    int64_t facts[FACT_COUNT] = {[BEFORE] = is_empty ? INT64_MIN : base - own.begin,
                                 [AFTER] = is_empty ? INT64_MIN : own.end - base,
                                 [SIZE] = hpf_range_size(own),
                                 [HAS_CELLS] = has_cells,
                                 [LACKS_ROOM] = !hpf_dense_reserve(&first->dense, HPF_DENSE_LIMIT)};
    hpf_all_max(facts, FACT_COUNT);

    /* An all-reduce moves the hull about twice, and a gather what each process has. */
    const int64_t size = facts[SIZE] == 0 ? 0 : facts[BEFORE] + facts[AFTER];
    const bool pays = size <= SHORT_HULL || 3 * size <= 2 * facts[SIZE] * hpf_process_count();
    if (size == 0 || size > HPF_DENSE_LIMIT || !pays || facts[LACKS_ROOM]) {
        scatter->stage = BATCHES;
        return size > 0 || facts[HAS_CELLS];
    }
    scatter->hull = (hpf_range){base - facts[BEFORE], base + facts[AFTER]};
    hpf_dense_cover(&first->dense, scatter->root, scatter->hull);
    scatter->next_copy++;
    scatter->received = hpf_resize(NULL, (size_t)size, 1);
    scatter->reduction = (hpf_all_reduce){.result = hpf_dense_cell(&first->dense, scatter->hull.begin),
                                          .spare = scatter->received,
                                          .size = (size_t)size,
                                          .grain = scatter->root->hpf_element,
                                          .process = hpf_process_rank(),
                                          .processes = hpf_process_count()};
    first->dense.way.hpf_size = 0;
    return facts[HAS_CELLS];
}

/* Collective. Returns whether any process has results that need batches: sparse cells, or copies that have so
 * little in common that gathering them moves fewer bytes. */
static bool begin_copies(hpf_scatter *scatter) {
    scatter->stage = OF_THREADS;
    scatter->next_copy = scatter->scopes;
    hpf_range own = {0};
    bool has_cells = false;
    for (hpf_scope *scope = scatter->scopes; scope < scatter->scopes_end; scope++) {
        hpf_partial_array *partial = partial_of(scatter, scope);
        hpf_dense_trim(&partial->dense, scatter->root);
        own = hpf_range_hull(own, hpf_dense_addresses(&partial->dense));
        has_cells |= partial->cells.groups.count > 0;
    }
    return hpf_process_count() > 1 ? agree(scatter, own, has_cells) : has_cells;
}

/* As hpf_scatter_next, but counts bytes. After 0, the copies that it has yielded are empty. */
static size_t next_of_copies(hpf_scatter *scatter, void **into, void **from) {
    hpf_all_reduce *all = &scatter->reduction;
    while (scatter->stage == OF_THREADS && scatter->next_copy < scatter->scopes_end) {
        hpf_dense_copy *copy = &partial_of(scatter, scatter->next_copy++)->dense;
        const hpf_range cells = hpf_dense_addresses(copy);
        copy->way.hpf_size = 0;
        *into =
            (void *)(cells.begin + (scatter->received ? (hpf_index)all->result - scatter->hull.begin : 0));
        *from = hpf_dense_cell(copy, cells.begin);
        if (!hpf_range_is_empty(cells))
            return (size_t)hpf_range_size(cells);
    }
    scatter->stage = OF_PROCESSES;
    while (scatter->received && hpf_all_reduce_next(all)) {
        *into = all->result + all->begin;
        *from = all->spare + all->begin;
        if (all->end > all->begin)
            return all->end - all->begin;
    }
    scatter->stage = BATCHES;
    *into = (void *)scatter->hull.begin;
    *from = all->result;
    return all->size;
}

/* Refills the batch from this process's cells, and returns whether any are left. */
static bool pack_batch(hpf_scatter *scatter) {
    scatter->batch.buffer.count = 0;
    for (; scatter->scopes < scatter->scopes_end; scatter->scopes++)
        if (hpf_partial_pack(partial_of(scatter, scatter->scopes), scatter->root, &scatter->batch,
                             hpf_log_quota()))
            return true;
    return false;
}

static void sort_by_owner(hpf_scatter *scatter, const hpf_log_entry *record) {
    const uintptr_t address = scatter->base + record->place;
    const hpf_array *array = hpf_accessor_find(hpf_accessor_of(0), address, record->size)->array;
    if (array != scatter->array)
        hpf_fail_alone(&array->site, "a reduction into '%s' also updates '%s'", scatter->array->name,
                       array->name);
    for (size_t done = 0, part; done < record->size; done += part) {
        const hpf_stretch stretch = hpf_share_locate(array, address + done - (uintptr_t)array->address);
        part = hpf_least(stretch.after, record->size - done);
        if (part % scatter->root->hpf_element != 0)
            hpf_fail_alone(&array->site, "a reduction updates a value that spans elements of '%s'",
                           array->name);
        hpf_log_append(&scatter->outgoing[stretch.owner], 0, stretch.position, record->bytes + done, part);
    }
}

static void send_to_owners(hpf_scatter *scatter) {
    const size_t count = (size_t)hpf_process_count();
    scatter->array = hpf_accessor_find(hpf_accessor_of(0), scatter->base, 0)->array;
    scatter->outgoing = hpf_new(count, sizeof *scatter->outgoing);
    for (bool more = true; more;) {
        more = pack_batch(scatter);
        for (const hpf_log_entry *record = NULL; (record = hpf_log_next(&scatter->batch.buffer, record));)
            sort_by_owner(scatter, record);
    }
    scatter->batch.buffer.count = 0;

    for (size_t p = 0; p < count; p++)
        hpf_all_to_all_add(&scatter->all, scatter->outgoing[p].buffer.items,
                           scatter->outgoing[p].buffer.count);
    hpf_all_to_all_start(&scatter->all);
}

/* One sender at a time, so that an owner never holds the results of all. Returns whether any are left. */
static bool receive_batch(hpf_scatter *scatter) {
    const int sender = scatter->sender++;
    const size_t size = scatter->all.in.items[sender];
    hpf_buffer *batch = &scatter->batch.buffer;
    batch->count = 0;
    if (sender == hpf_process_rank()) {
        HPF_FREE(batch);
        *batch = scatter->outgoing[sender].buffer;
        scatter->outgoing[sender] = (hpf_log){0};
    } else if (size > 0) {
        hpf_all_to_all_take(&scatter->all, sender, HPF_EXTEND(batch, size));
    }
    return scatter->sender < hpf_process_count();
}

static bool load_batch(hpf_scatter *scatter) {
    if (scatter->route == AT_OWNERS)
        return receive_batch(scatter);
    bool more = pack_batch(scatter);
    if (scatter->route == EVERYWHERE) {
        more = hpf_log_gather(&scatter->batch, more);
        scatter->gathered += scatter->batch.buffer.count;
    }
    return more;
}

static route choose_route(uintptr_t base, bool divided) {
    const hpf_array *array = HPF_PROCESSES ? hpf_array_near((const void *)base) : NULL;
    if (!divided)
        return array ? THROUGH_COPY : IN_PLACE;
    if (array && array->copied_in == 0)
        return AT_OWNERS;
    return hpf_process_count() > 1 ? EVERYWHERE : IN_PLACE;
}

hpf_scatter *hpf_scatter_create(const hpf_nest *nest, int root, hpf_scope scopes[], int scope_count,
                                bool divided) {
    hpf_scatter *scatter = hpf_new(1, sizeof *scatter);
    scatter->nest = nest;
    scatter->root = &nest->hpf_roots[root];
    scatter->root_number = root;
    scatter->base = (uintptr_t)scatter->root->hpf_pointer;
    scatter->route = choose_route(scatter->base, divided);
    scatter->scopes = scopes;
    scatter->scopes_end = scopes + scope_count;
    scatter->more_batches = true;
    if (scatter->route == AT_OWNERS)
        send_to_owners(scatter);
    else if (divided)
        scatter->more_batches = begin_copies(scatter);
    return scatter;
}

static bool next_record(hpf_scatter *scatter) {
    scatter->yielded = 0;
    while (!(scatter->record = hpf_log_next(&scatter->batch.buffer, scatter->record))) {
        if (!scatter->more_batches)
            return false;
        scatter->more_batches = load_batch(scatter);
    }
    return true;
}

/* Where the record's remaining cells are to be combined. */
static hpf_reach find_target(hpf_scatter *scatter) {
    const hpf_log_entry *record = scatter->record;
    if (scatter->route == AT_OWNERS)
        return hpf_share_reach(scatter->array, record->place + scatter->yielded);
    char *target = (char *)(scatter->base + record->place);
    if (scatter->route == THROUGH_COPY) {
        hpf_range_read(HPF_RESERVE(&scatter->copy, record->size), target, record->size);
        target = scatter->copy.items;
    }
    return (hpf_reach){target, 0, record->size};
}

hpf_index hpf_scatter_next(hpf_scatter *scatter, void **into, void **from) {
    const size_t copied = scatter->stage == BATCHES ? 0 : next_of_copies(scatter, into, from);
    if (copied > 0)
        return (hpf_index)(copied / scatter->root->hpf_element);
    const hpf_log_entry *previous = scatter->record;
    if (previous && scatter->route == THROUGH_COPY)
        hpf_range_write((void *)(scatter->base + previous->place), scatter->copy.items, previous->size);
    if ((!previous || scatter->yielded == previous->size) && !next_record(scatter))
        return 0;
    const hpf_reach target = find_target(scatter);
    const size_t size = hpf_least(target.after, scatter->record->size - scatter->yielded);
    *into = target.memory;
    *from = scatter->record->bytes + scatter->yielded;
    scatter->yielded += size;
    return (hpf_index)(size / scatter->root->hpf_element);
}

double hpf_scatter_destroy(hpf_scatter *scatter) {
    const double effort =
        per_reduced_byte * (double)scatter->reduction.size + per_gathered_byte * (double)scatter->gathered;
    if (scatter->route == AT_OWNERS) {
        hpf_all_to_all_end(&scatter->all);
        for (int p = 0; p < hpf_process_count(); p++)
            HPF_FREE(&scatter->outgoing[p].buffer);
        free(scatter->outgoing);
        hpf_commit(scatter->array);
    }
    HPF_FREE(&scatter->batch.buffer);
    HPF_FREE(&scatter->copy);
    free(scatter->received);
    free(scatter);
    return effort;
}
