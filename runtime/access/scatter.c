/* Dense copies of plain memory are combined whole; all other partial results come in batches, each a log of
 * cells. The order depends only on which thread of which process updated which elements, so reruns give the
 * same bits, and nothing needs atomics. */
#include "access/scatter.h"
#include "access/access.h"
#include "access/dense_merge.h"
#include "access/element.h"
#include "access/replica.h"
#include "process/process.h"
#include "transport/transport.h"
#include <stdlib.h>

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

    bool combines_copies;
    hpf_dense_merge copies;
    size_t gathered; /* bytes */

    hpf_log batch;
    bool more_batches;
    hpf_record *record; /* the one being yielded, or null before the batch's first */
    size_t yielded;     /* of its bytes */

    /* AT_OWNERS */
    hpf_array *array;
    hpf_log *outgoing;
    size_t *incoming_sizes;
    hpf_messages *sends;
    int sender;

    /* THROUGH_COPY: the elements of `record`. */
    hpf_buffer copy;
};

/* Refills the batch from this process's cells, and returns whether any are left. */
static bool pack_batch(hpf_scatter *scatter) {
    scatter->batch.buffer.size = 0;
    for (; scatter->scopes < scatter->scopes_end; scatter->scopes++)
        if (hpf_partial_pack(hpf_scope_partial(scatter->scopes, scatter->nest, scatter->root_number),
                             scatter->root, &scatter->batch, hpf_log_quota()))
            return true;
    return false;
}

static void sort_by_owner(hpf_scatter *scatter, const hpf_record *record) {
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
        for (const hpf_record *record = NULL; (record = hpf_log_next(&scatter->batch.buffer, record));)
            sort_by_owner(scatter, record);
    }
    scatter->batch.buffer.size = 0;

    size_t *sizes = hpf_new(count, sizeof *sizes);
    scatter->sends = hpf_messages_create(HPF_CHANNEL_MERGE);
    for (int p = 0; p < (int)count; p++) {
        sizes[p] = scatter->outgoing[p].buffer.size;
        if (sizes[p] > 0 && p != hpf_process_rank())
            hpf_messages_add_send(scatter->sends, p, scatter->outgoing[p].buffer.bytes, sizes[p]);
    }
    scatter->incoming_sizes = hpf_new(count, sizeof *scatter->incoming_sizes);
    hpf_all_to_all_sizes(sizes, scatter->incoming_sizes);
    hpf_messages_start(scatter->sends);
    free(sizes);
}

/* One sender at a time, so that an owner never holds the results of all. Returns whether any are left. */
static bool receive_batch(hpf_scatter *scatter) {
    const int sender = scatter->sender++;
    const size_t size = scatter->incoming_sizes[sender];
    hpf_buffer *batch = &scatter->batch.buffer;
    batch->size = 0;
    if (sender == hpf_process_rank()) {
        hpf_buffer_destroy(batch);
        *batch = scatter->outgoing[sender].buffer;
        scatter->outgoing[sender] = (hpf_log){0};
    } else if (size > 0) {
        hpf_messages *receive = hpf_messages_create(HPF_CHANNEL_MERGE);
        hpf_messages_add_receive(receive, sender, hpf_buffer_extend(batch, size), size);
        hpf_messages_start(receive);
        hpf_messages_wait(receive);
        hpf_messages_destroy(receive);
    }
    return scatter->sender < hpf_process_count();
}

static bool load_batch(hpf_scatter *scatter) {
    if (scatter->route == AT_OWNERS)
        return receive_batch(scatter);
    bool more = pack_batch(scatter);
    if (scatter->route == EVERYWHERE) {
        more = hpf_log_gather(&scatter->batch, more);
        scatter->gathered += scatter->batch.buffer.size;
    }
    return more;
}

static route choose_route(uintptr_t base, bool divided) {
    const hpf_array *array = HPF_PROCESSES ? hpf_array_find((const void *)base) : NULL;
    if (!divided)
        return array ? THROUGH_COPY : IN_PLACE;
    if (array && array->loans == 0)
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
    scatter->combines_copies = divided && scatter->route != AT_OWNERS;
    if (scatter->combines_copies)
        scatter->more_batches = hpf_dense_merge_begin(&scatter->copies, nest, root, scopes, scope_count);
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
    const hpf_record *record = scatter->record;
    if (scatter->route == AT_OWNERS)
        return hpf_share_reach(scatter->array, record->place + scatter->yielded);
    char *target = (char *)(scatter->base + record->place);
    if (scatter->route == THROUGH_COPY) {
        hpf_buffer_reserve(&scatter->copy, record->size);
        hpf_range_read(scatter->copy.bytes, target, record->size);
        target = scatter->copy.bytes;
    }
    return (hpf_reach){target, 0, record->size};
}

hpf_index hpf_scatter_next(hpf_scatter *scatter, void **into, void **from) {
    if (scatter->combines_copies) {
        const size_t size = hpf_dense_merge_next(&scatter->copies, into, from);
        if (size > 0)
            return (hpf_index)(size / scatter->root->hpf_element);
        scatter->combines_copies = false;
    }
    const hpf_record *previous = scatter->record;
    if (previous && scatter->route == THROUGH_COPY)
        hpf_range_write((void *)(scatter->base + previous->place), scatter->copy.bytes, previous->size);
    if ((!previous || scatter->yielded == previous->size) && !next_record(scatter))
        return 0;
    const hpf_reach target = find_target(scatter);
    const size_t size = hpf_least(target.after, scatter->record->size - scatter->yielded);
    *into = target.memory;
    *from = scatter->record->bytes + scatter->yielded;
    scatter->yielded += size;
    return (hpf_index)(size / scatter->root->hpf_element);
}

double hpf_scatter_effort(const hpf_scatter *scatter) {
    return per_reduced_byte * (double)scatter->copies.all.size +
           per_gathered_byte * (double)scatter->gathered;
}

void hpf_scatter_destroy(hpf_scatter *scatter) {
    if (scatter->route == AT_OWNERS) {
        hpf_messages_wait(scatter->sends);
        hpf_messages_destroy(scatter->sends);
        for (int p = 0; p < hpf_process_count(); p++)
            hpf_buffer_destroy(&scatter->outgoing[p].buffer);
        free(scatter->outgoing);
        free(scatter->incoming_sizes);
        hpf_replica_invalidate(scatter->array);
    }
    hpf_buffer_destroy(&scatter->batch.buffer);
    hpf_buffer_destroy(&scatter->copy);
    free(scatter);
}
