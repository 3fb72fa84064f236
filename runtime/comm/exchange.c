/* Running a schedule, forwards or backwards. */
#include "comm/comm.h"
#include "comm/schedule.h"

/* Persistent requests, with the `data` of the transfers that they were made for. */
typedef struct {
    hpf_messages *messages;
    hpf_channel channel;
    HPF_VECTOR(char *) addresses;
} requests;

enum { KEPT_REQUESTS = 6 };

typedef struct hpf_exchange {
    hpf_transfer *own_send, *own_receive; /* NULL if the process is not its own partner */
    bool own_corresponds;                 /* their pieces can be copied directly */
    bool has_partners;
    requests kept[KEPT_REQUESTS]; /* the latest first */
    hpf_messages *in_flight;
    char *const *bases;
    struct {
        size_t send, piece, offset;
        bool is_given; /* that piece, to the caller */
    } pair;
} exchange;

static bool is_own(const hpf_transfer *transfer) { return transfer->partner == hpf_process_rank(); }

static hpf_transfer *find_own(const hpf_transfers *transfers) {
    HPF_EACH(transfer, transfers)
        if (is_own(transfer))
            return transfer;
    return NULL;
}

static exchange *create_exchange(const hpf_schedule *schedule) {
    hpf_transfer *out = find_own(&schedule->sends), *in = find_own(&schedule->receives);
    bool same = out && in && out->pieces.count == in->pieces.count;
    for (size_t k = 0; same && k < out->pieces.count; k++)
        same = hpf_pieces_correspond(&out->pieces.items[k], &in->pieces.items[k]);
    const exchange made = {out, in, same,
                           .has_partners = schedule->sends.count > !!out || schedule->receives.count > !!in};
    return hpf_duplicate(&made, sizeof made);
}

static exchange *open_run(hpf_schedule *schedule, char *const bases[]) {
    if (!schedule->exchange)
        schedule->exchange = create_exchange(schedule);
    schedule->exchange->bases = bases;
    return schedule->exchange;
}

static void destroy_requests(requests *set) {
    hpf_messages_destroy(set->messages);
    HPF_FREE(&set->addresses);
}

void hpf_exchange_destroy(exchange *run) {
    for (int k = 0; run && k < KEPT_REQUESTS; k++)
        destroy_requests(&run->kept[k]);
    free(run);
}

static char *room_for(const hpf_transfer *transfer, char **memory) {
    return *memory ? *memory : (*memory = hpf_spare_take(transfer->size));
}

/* Sets where the message lies: in its window if it can, or else in its buffer. Returns whether in the buffer.
 */
static bool locate(hpf_transfer *transfer, char *const bases[], bool is_buffered) {
    is_buffered |= !transfer->is_contiguous;
    transfer->data = is_buffered ? room_for(transfer, &transfer->buffer)
                                 : bases[transfer->pieces.items->window] + transfer->offset;
    return is_buffered;
}

/* Makes the message ready to leave. */
static void pack(hpf_transfer *transfer, char *const bases[], bool is_buffered) {
    if (!locate(transfer, bases, is_buffered))
        return;
    char *next = transfer->data;
    HPF_EACH(piece, &transfer->pieces)
        next += hpf_piece_pack(piece, bases[piece->window], next);
}

static void unpack(const hpf_transfer *transfer, char *const bases[], const char *data,
                   const char *original) {
    size_t done = 0;
    HPF_EACH(piece, &transfer->pieces)
        done += hpf_piece_unpack(piece, bases[piece->window], data + done, original ? original + done : NULL);
}

static hpf_transfer *transfer_at(const hpf_transfers *out, const hpf_transfers *in, size_t k) {
    return k < in->count ? &in->items[k] : &out->items[k - in->count];
}

static bool requests_fit(const requests *set, hpf_channel channel, const hpf_transfers *out,
                         const hpf_transfers *in) {
    bool fit = set->messages && set->channel == channel;
    for (size_t k = 0; fit && k < set->addresses.count; k++)
        fit = set->addresses.items[k] == transfer_at(out, in, k)->data || is_own(transfer_at(out, in, k));
    return fit;
}

static requests create_requests(hpf_channel channel, const hpf_transfers *out, const hpf_transfers *in) {
    requests set = {.messages = hpf_messages_create(&hpf_world, channel), .channel = channel};
    for (size_t k = 0; k < in->count + out->count; k++) {
        const hpf_transfer *transfer = transfer_at(out, in, k);
        HPF_PUSH(&set.addresses, transfer->data);
        if (!is_own(transfer))
            hpf_messages_add(set.messages, k >= in->count, transfer->partner, transfer->data, transfer->size);
    }
    return set;
}

/* Starts the messages of located transfers. */
static void start(exchange *run, hpf_channel channel, const hpf_transfers *out, const hpf_transfers *in) {
    if (!run->has_partners)
        return;
    int k = 0;
    while (k < KEPT_REQUESTS && !requests_fit(&run->kept[k], channel, out, in))
        k++;
    if (k == KEPT_REQUESTS) {
        destroy_requests(&run->kept[--k]);
        run->kept[k] = create_requests(channel, out, in);
    }
    const requests chosen = run->kept[k];
    memmove(run->kept + 1, run->kept, (size_t)k * sizeof chosen);
    run->kept[0] = chosen;
    hpf_messages_start(run->in_flight = chosen.messages);
}

static void wait_for_messages(exchange *run) {
    if (run->in_flight)
        hpf_messages_wait(run->in_flight);
    run->in_flight = NULL;
}

static void copy_own(const exchange *run, hpf_transfer *out, const hpf_transfer *in, bool is_kept) {
    if (is_kept || !run->own_corresponds) {
        pack(out, run->bases, true);
        unpack(in, run->bases, out->data, NULL);
        return;
    }
    for (size_t k = 0; k < out->pieces.count; k++) {
        const hpf_piece *to = &in->pieces.items[k], *from = &out->pieces.items[k];
        hpf_piece_copy(to, run->bases[to->window], from, run->bases[from->window]);
    }
}

/* These two put the contents of `out` in the place of those of `in`. */
static void start_replacing(exchange *run, hpf_channel channel, hpf_transfers *out, hpf_transfers *in,
                            bool is_buffered) {
    HPF_EACH(transfer, out)
        if (!is_own(transfer))
            pack(transfer, run->bases, is_buffered);
    HPF_EACH(transfer, in)
        if (!is_own(transfer))
            locate(transfer, run->bases, false);
    start(run, channel, out, in);
}

static void finish_replacing(exchange *run, const hpf_transfers *in) {
    wait_for_messages(run);
    HPF_EACH(transfer, in)
        if (!is_own(transfer) && !transfer->is_contiguous)
            unpack(transfer, run->bases, transfer->data, NULL);
}

void hpf_schedule_begin(hpf_schedule *schedule, char *const bases[], hpf_sources sources) {
    exchange *run = open_run(schedule, bases);
    start_replacing(run, HPF_CHANNEL_SCHEDULE, &schedule->sends, &schedule->receives,
                    sources != HPF_SOURCES_STAY);
    if (run->own_send)
        copy_own(run, run->own_send, run->own_receive, sources == HPF_CHANGES_RETURN);
}

bool hpf_schedule_test(hpf_schedule *schedule) {
    return !schedule->exchange->in_flight || hpf_messages_test(schedule->exchange->in_flight);
}

void hpf_schedule_end(hpf_schedule *schedule) {
    if (schedule->exchange && schedule->exchange->in_flight)
        finish_replacing(schedule->exchange, &schedule->receives);
}

void hpf_schedule_run(const hpf_schedule *whole, char *const bases[], int parts) {
    for (int part = 0; part < parts && whole->sends.count + whole->receives.count > 0; part++) {
        hpf_schedule schedule = {0};
        hpf_schedule_part(&schedule, whole, part, parts);
        hpf_schedule_begin(&schedule, bases, HPF_SOURCES_STAY);
        hpf_schedule_end(&schedule);
        hpf_schedule_destroy(&schedule);
    }
}

void hpf_schedule_return(hpf_schedule *schedule, char *const bases[], hpf_operator how) {
    exchange *run = open_run(schedule, bases);
    hpf_transfers *out = &schedule->receives, *in = &schedule->sends;
    if (how == HPF_STORE_ALL) {
        start_replacing(run, HPF_CHANNEL_WRITE_BACK, out, in, false);
        if (run->own_receive)
            copy_own(run, run->own_receive, run->own_send, false);
        finish_replacing(run, in);
        return;
    }
    HPF_EACH(transfer, out)
        pack(transfer, bases, false);
    HPF_EACH(transfer, in)
        transfer->data = is_own(transfer) ? run->own_receive->data : room_for(transfer, &transfer->returned);
    start(run, HPF_CHANNEL_WRITE_BACK, out, in);
    wait_for_messages(run);
    if (how == HPF_COMBINE)
        memset(&run->pair, 0, sizeof run->pair);
    else
        HPF_EACH(transfer, in)
            unpack(transfer, bases, transfer->data, transfer->buffer);
}

size_t hpf_schedule_next_pair(hpf_schedule *schedule, void **into, void **from) {
    exchange *run = schedule->exchange;
    for (; run->pair.send < schedule->sends.count; run->pair.send++, run->pair.piece = run->pair.offset = 0) {
        hpf_transfer *transfer = &schedule->sends.items[run->pair.send];
        const hpf_piece *piece = &transfer->pieces.items[run->pair.piece];
        *into = room_for(transfer, &transfer->buffer);
        if (run->pair.is_given) {
            run->pair.offset += hpf_piece_unpack(piece, run->bases[piece->window], *into, NULL);
            run->pair.piece++;
            piece++;
        }
        *from = transfer->data + run->pair.offset;
        if ((run->pair.is_given = run->pair.piece < transfer->pieces.count))
            return hpf_piece_pack(piece, run->bases[piece->window], *into);
    }
    return 0;
}
