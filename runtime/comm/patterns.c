/* Collectives, and the other patterns of messages that need no schedule. */
#include "comm/comm.h"
#include "comm/waits.h"
#include "meter/meter.h"
#include <fenv.h>
#include <hpf/watch.h>

void hpf_pass(int from, int to, void *data, size_t size) {
    const int self = hpf_world.rank;
    if (from != to && from >= 0 && to >= 0 && (self == from || self == to))
        hpf_group_send_receive(&hpf_world, HPF_CHANNEL_MERGE, self == from ? to : -1, data, size,
                               self == to ? from : -1, data, size);
}

void hpf_post(hpf_channel channel, int to, const hpf_buffer *message) {
    hpf_group_post(&hpf_world, channel, to, message->items, message->count);
}

bool hpf_take_post(hpf_channel channel, hpf_buffer *message) {
    size_t size;
    const int from = hpf_group_probe(&hpf_world, channel, &size);
    if (from >= 0)
        hpf_group_send_receive(&hpf_world, channel, -1, NULL, 0, from,
                               HPF_RESERVE(message, message->count = size), size);
    return from >= 0;
}

/* Comes before a collective to which this process contributes so many bytes. Returns false if there is nobody
 * to talk to, as after the processes have parted. */
static bool begins(const char *what, uint64_t detail, size_t bytes) {
    if (hpf_world.size == 1 || !hpf_world.handle)
        return false;
    hpf_steps_compare(what, detail);
    hpf_waits_note(HPF_FOR_ALL);
    HPF_IF_PROFILING(hpf_profile_collective(bytes));
    return true;
}

void hpf_barrier(void) {
    if (begins("waiting for the others", 0, 0))
        hpf_group_barrier(&hpf_world);
}

void hpf_broadcast(void *data, size_t size, int root) {
    if (begins("sharing data", size ^ (uint64_t)root << 40, root == hpf_world.rank ? size : 0))
        hpf_group_broadcast(&hpf_world, data, size, root);
}

int hpf_all_min(int value) {
    if (begins("agreeing on a result", 0, sizeof value))
        hpf_group_combine(&hpf_world, HPF_MIN_OF_INTS, &value, 1);
    return value;
}

void hpf_all_max(int64_t values[], int count) {
    if (begins("agreeing on a result", (uint64_t)count, (size_t)count * sizeof *values))
        hpf_group_combine(&hpf_world, HPF_MAX_OF_INT64S, values, (size_t)count);
}

void hpf_all_or(void *data, size_t size) {
    if (begins("combining data", size, size))
        hpf_group_combine(&hpf_world, HPF_OR_OF_BYTES, data, size);
}

void hpf_all_or_start(uint64_t *word) {
    HPF_IF_PROFILING(hpf_profile_collective(sizeof *word));
    hpf_group_or_start(&hpf_world, word);
}

bool hpf_all_or_test(void) { return hpf_group_or_test(); }

/* Where any two differ in a bit, it ends up set in both words. */
bool hpf_all_alike(uint64_t word) {
    uint64_t words[] = {word, ~word};
    hpf_all_or(words, sizeof words);
    return !(words[0] & words[1]);
}

void hpf_flags_unite(void) {
    if (!hpf_watches(HPF_WATCH_FLAGS) || hpf_world.size == 1)
        return;
    int flags = fetestexcept(FE_ALL_EXCEPT);
    const hpf_bytes held = hpf_flags_hold();
    hpf_all_or(&flags, sizeof flags);
    hpf_flags_release(held, NULL);
    fesetexcept(flags);
}

void hpf_all_gather(void *all, const size_t sizes[], const size_t offsets[]) {
    if (begins("gathering data", 0, sizes[hpf_world.rank]))
        hpf_group_gather(&hpf_world, all, sizes, offsets);
}

void hpf_all_gather_in_order(void *all, const void *own, const size_t sizes[]) {
    HPF_AUTO size_t *offsets = hpf_new((size_t)hpf_world.size, sizeof *offsets);
    for (int p = 1; p < hpf_world.size; p++)
        offsets[p] = offsets[p - 1] + sizes[p - 1];
    if (sizes[hpf_world.rank] > 0)
        memmove((char *)all + offsets[hpf_world.rank], own, sizes[hpf_world.rank]);
    hpf_all_gather(all, sizes, offsets);
}

void *hpf_all_gather_each(const void *own, size_t size) {
    HPF_AUTO size_t *sizes = hpf_new((size_t)hpf_world.size, sizeof *sizes);
    void *all = hpf_new((size_t)hpf_world.size, size);
    hpf_fill(sizes, (size_t)hpf_world.size * sizeof size, &size, sizeof size);
    hpf_all_gather_in_order(all, own, sizes);
    return all;
}

void hpf_collect(hpf_buffer own, void (*take)(const hpf_buffer *bytes, void *context), void *context) {
    for (int p = 0; p < hpf_world.size; p++) {
        hpf_pass(p, 0, &own.count, sizeof own.count);
        hpf_pass(p, 0, HPF_RESERVE(&own, own.count), own.count);
        if (hpf_world.rank == 0)
            take(&own, context);
    }
    HPF_FREE(&own);
}

void hpf_all_to_all_add(hpf_all_to_all *all, const void *data, size_t size) {
    const int to = (int)all->out.count;
    HPF_PUSH(&all->out, size);
    HPF_PUSH(&all->in, size);
    if (to == hpf_world.rank) {
        all->own = data;
    } else if (size > 0) {
        all->sends = all->sends ? all->sends : hpf_messages_create(&hpf_world, HPF_CHANNEL_MERGE);
        hpf_messages_add(all->sends, true, to, data, size);
    }
}

void hpf_all_to_all_start(hpf_all_to_all *all) {
    if (begins("exchanging data", 0, sizeof(size_t)))
        hpf_group_transpose(&hpf_world, all->out.items, all->in.items);
    if (all->sends)
        hpf_messages_start(all->sends);
}

const void *hpf_all_to_all_take(hpf_all_to_all *all, int from, void *to) {
    const size_t size = all->in.items[from];
    if (from == hpf_world.rank && size > 0)
        return to ? memcpy(to, all->own, size) : all->own;
    to = to ? to : HPF_RESERVE(&all->arrived, size);
    if (size > 0)
        hpf_pass(from, hpf_world.rank, to, size);
    return to;
}

void hpf_all_to_all_end(hpf_all_to_all *all) {
    if (all->sends)
        hpf_messages_wait(all->sends);
    hpf_messages_destroy(all->sends);
    HPF_FREE(&all->out);
    HPF_FREE(&all->in);
    HPF_FREE(&all->arrived);
}
