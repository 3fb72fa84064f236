/* Readers tell owners once what they want. After that only values travel, on persistent requests. */
#include "inspect/route.h"
#include "access/share.h"
#include "process/process.h"
#include <stdlib.h>
#include <string.h>

typedef hpf_stretch_of_bytes stretch;

static size_t count_of(const hpf_buffer *stretches) { return stretches->size / sizeof(stretch); }
static stretch *stretch_at(const hpf_buffer *stretches, size_t k) { return (stretch *)stretches->bytes + k; }

static void append(hpf_buffer *stretches, size_t begin, size_t size) {
    stretch *last = stretches->size > 0 ? stretch_at(stretches, count_of(stretches) - 1) : NULL;
    if (last && last->size > 0 && size > 0 && last->begin + last->size == begin)
        last->size += size;
    else if (size > 0 || (last && last->size > 0))
        *(stretch *)hpf_buffer_extend(stretches, sizeof(stretch)) = (stretch){begin, size};
}

void hpf_wish_add(hpf_wish *wish, size_t position, size_t size) {
    append(&wish->stretches, position, size);
    wish->size += size;
}

void hpf_wish_divide(hpf_wish *wish) { append(&wish->stretches, 0, 0); }

static void add_parcel(hpf_buffer *parcels, int partner, size_t begin, size_t size) {
    if (size > 0)
        *(hpf_parcel *)hpf_buffer_extend(parcels, sizeof(hpf_parcel)) = (hpf_parcel){partner, begin, size};
}

static void add_reader(hpf_route *route, const hpf_array *array, int reader, const hpf_buffer *wanted) {
    const size_t begin = route->packed_size;
    for (size_t k = 0; k < count_of(wanted); k++) {
        const stretch one = *stretch_at(wanted, k);
        if (one.size == 0)
            append(&route->stretches, 0, 0);
        for (size_t done = 0, part; done < one.size; done += part) {
            const hpf_reach reach = hpf_share_reach(array, one.begin + done);
            part = hpf_least(reach.after, one.size - done);
            append(&route->stretches, (size_t)(reach.memory - array->section.origin), part);
        }
        route->packed_size += one.size;
    }
    append(&route->stretches, 0, 0);
    add_parcel(&route->readers, reader, begin, route->packed_size - begin);
}

void hpf_route_create(hpf_route *route, const hpf_array *array, hpf_wish wishes[]) {
    const int count = hpf_process_count(), self = hpf_process_rank();
    size_t *out = hpf_new(2 * (size_t)count, sizeof *out), *in = out + count;
    hpf_messages *sends = count > 1 ? hpf_messages_create(HPF_CHANNEL_MERGE) : NULL;
    for (int p = 0; p < count; p++) {
        add_parcel(&route->owners, p, wishes[p].begin, wishes[p].size);
        out[p] = wishes[p].stretches.size;
        if (p != self && out[p] > 0)
            hpf_messages_add_send(sends, p, wishes[p].stretches.bytes, out[p]);
    }
    if (sends) {
        hpf_all_to_all_sizes(out, in);
        hpf_messages_start(sends);
    }
    hpf_buffer wanted = {0};
    for (int p = 0; p < count; p++) {
        wanted.size = 0;
        if (p != self && in[p] > 0)
            hpf_send_receive(HPF_CHANNEL_MERGE, -1, NULL, 0, p, hpf_buffer_extend(&wanted, in[p]), in[p]);
        add_reader(route, array, p, p == self ? &wishes[p].stretches : &wanted);
    }
    hpf_buffer_destroy(&wanted);
    if (sends)
        hpf_messages_wait(sends);
    hpf_messages_destroy(sends);
    for (int p = 0; p < count; p++)
        hpf_buffer_destroy(&wishes[p].stretches);
    free(out);
    route->packed = hpf_resize(NULL, route->packed_size + 1, 1);
}

static void forget_messages(hpf_route *route) {
    hpf_messages_destroy(route->forward);
    hpf_messages_destroy(route->backward);
    route->forward = route->backward = NULL;
}

void hpf_route_destroy(hpf_route *route) {
    forget_messages(route);
    hpf_buffer_destroy(&route->owners);
    hpf_buffer_destroy(&route->readers);
    hpf_buffer_destroy(&route->stretches);
    free(route->packed);
    free(route->returned);
}

/* Scattered numbers are the common case, and a call for each would cost more than the copy. */
static void copy(char *to, const char *from, size_t size) {
    if (size == sizeof(double))
        memcpy(to, from, sizeof(double));
    else if (size == sizeof(int))
        memcpy(to, from, sizeof(int));
    else
        memcpy(to, from, size);
}

/* Copies the stretches to their places in `packed`, or back. */
static void transfer(const hpf_route *route, char *origin, hpf_batch batch, bool packs) {
    char *packed = route->packed + batch.begin;
    for (size_t k = batch.first; k < batch.end; k++) {
        const stretch one = *stretch_at(&route->stretches, k);
        copy(packs ? packed : origin + one.begin, packs ? origin + one.begin : packed, one.size);
        packed += one.size;
    }
}

static const hpf_parcel *parcels_of(const hpf_buffer *list) { return (const hpf_parcel *)list->bytes; }
static size_t parcel_count(const hpf_buffer *list) { return list->size / sizeof(hpf_parcel); }

static const hpf_parcel *own_parcel(const hpf_buffer *list) {
    for (size_t k = 0; k < parcel_count(list); k++)
        if (parcels_of(list)[k].partner == hpf_process_rank())
            return &parcels_of(list)[k];
    return NULL;
}

static void add_messages(hpf_messages *messages, const hpf_buffer *list, char *buffer, bool sends) {
    for (size_t k = 0; k < parcel_count(list); k++) {
        const hpf_parcel one = parcels_of(list)[k];
        if (one.partner != hpf_process_rank() && sends)
            hpf_messages_add_send(messages, one.partner, buffer + one.begin, one.size);
        else if (one.partner != hpf_process_rank())
            hpf_messages_add_receive(messages, one.partner, buffer + one.begin, one.size);
    }
}

static void start(hpf_messages **messages, const hpf_buffer *sent, char *from, const hpf_buffer *received,
                  char *to) {
    if (!*messages && hpf_process_count() > 1) {
        *messages = hpf_messages_create(HPF_CHANNEL_MERGE);
        add_messages(*messages, sent, from, true);
        add_messages(*messages, received, to, false);
    }
    if (*messages)
        hpf_messages_start(*messages);
    const hpf_parcel *source = own_parcel(sent), *target = own_parcel(received);
    if (source && target)
        memcpy(to + target->begin, from + source->begin, source->size);
}

static void use_halo(hpf_route *route, const char *halo) {
    if (route->halo != halo)
        forget_messages(route);
    route->halo = halo;
}

void hpf_route_fetch(hpf_route *route, const hpf_array *array, char *halo) {
    use_halo(route, halo);
    transfer(route, array->section.origin, (hpf_batch){.end = count_of(&route->stretches)}, true);
    start(&route->forward, &route->readers, route->packed, &route->owners, halo);
}

void hpf_route_wait(hpf_route *route) {
    if (route->forward)
        hpf_messages_wait(route->forward);
}

void hpf_route_return(hpf_route *route, char *halo) {
    use_halo(route, halo);
    if (!route->returned)
        route->returned = hpf_resize(NULL, route->packed_size + 1, 1);
    start(&route->backward, &route->owners, halo, &route->readers, route->returned);
    if (route->backward)
        hpf_messages_wait(route->backward);
}

/* The owner, or a third process, may have stored to the other bytes of an element. */
void hpf_route_store_changes(const hpf_route *route, const hpf_array *array) {
    const char *before = route->packed, *after = route->returned;
    for (size_t k = 0; k < count_of(&route->stretches); k++) {
        const stretch one = *stretch_at(&route->stretches, k);
        char *to = array->section.origin + one.begin;
        if (memcmp(to, before, one.size) == 0)
            copy(to, after, one.size);
        else
            for (size_t byte = 0; byte < one.size; byte++)
                if (after[byte] != before[byte])
                    to[byte] = after[byte];
        before += one.size;
        after += one.size;
    }
}

bool hpf_route_next_batch(const hpf_route *route, const hpf_array *array, hpf_batch *batch) {
    transfer(route, array->section.origin, *batch, false);
    *batch = (hpf_batch){batch->end, batch->end, batch->begin + batch->size, 0};
    for (size_t size = 1; size > 0 && batch->end < count_of(&route->stretches); batch->size += size)
        size = stretch_at(&route->stretches, batch->end++)->size;
    transfer(route, array->section.origin, *batch, true);
    return batch->size > 0;
}
