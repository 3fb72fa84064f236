/* Running a schedule, forwards or backwards. */
#include "transport/exchange.h"
#include "process/process.h"
#include "transport/spare.h"
#include "transport/transport.h"
#include <stdlib.h>
#include <string.h>

/* One end of one message. */
typedef struct {
    const hpf_transfer *transfer;
    bool contiguous;
    ptrdiff_t offset; /* in its window, if contiguous */
    char *buffer;     /* made when first needed */
    char *remembered;
    char *data; /* where the message lies in this run: in the buffer, or in its window */
} lane;

/* The sends, or the receives. */
typedef struct {
    lane *lanes; /* those of other processes */
    size_t count;
    lane own; /* has no transfer if the process is not its own partner */
} side;

/* Persistent requests, with the `data` of all lanes that they were made for. */
typedef struct {
    hpf_messages *messages;
    hpf_channel channel;
    char **addresses;
} requests;

enum { KEPT_REQUESTS = 6 };

struct hpf_exchange {
    side sends, receives;
    bool own_corresponds;         /* the pieces to and from itself can be copied directly */
    requests kept[KEPT_REQUESTS]; /* the latest first */
    hpf_messages *in_flight;
    char *const *bases;
};

static side side_of(const hpf_transfer transfers[], size_t count) {
    side result = {.lanes = hpf_new(count + 1, sizeof(lane))};
    for (size_t i = 0; i < count; i++) {
        lane *next = transfers[i].partner == hpf_process_rank() ? &result.own : &result.lanes[result.count++];
        next->transfer = &transfers[i];
        next->contiguous =
            transfers[i].piece_count == 1 && hpf_piece_is_contiguous(transfers[i].pieces, &next->offset);
    }
    return result;
}

static bool transfers_correspond(const hpf_transfer *one, const hpf_transfer *other) {
    bool same = one && other && one->piece_count == other->piece_count;
    for (size_t i = 0; same && i < one->piece_count; i++)
        same = hpf_pieces_correspond(&one->pieces[i], &other->pieces[i]);
    return same;
}

hpf_exchange *hpf_exchange_create(const hpf_schedule *schedule) {
    hpf_exchange *exchange = hpf_new(1, sizeof *exchange);
    exchange->sends = side_of(schedule->sends, schedule->send_count);
    exchange->receives = side_of(schedule->receives, schedule->receive_count);
    exchange->own_corresponds =
        transfers_correspond(exchange->sends.own.transfer, exchange->receives.own.transfer);
    return exchange;
}

static void destroy_lane(lane *end) {
    if (!end->transfer)
        return;
    hpf_spare_give(end->buffer, end->transfer->size);
    hpf_spare_give(end->remembered, end->transfer->size);
}

static void destroy_side(side *ends) {
    for (size_t i = 0; i < ends->count; i++)
        destroy_lane(&ends->lanes[i]);
    destroy_lane(&ends->own);
    free(ends->lanes);
}

static void destroy_requests(requests *set) {
    hpf_messages_destroy(set->messages);
    free((void *)set->addresses);
}

void hpf_exchange_destroy(hpf_exchange *exchange) {
    if (!exchange)
        return;
    for (int i = 0; i < KEPT_REQUESTS; i++)
        destroy_requests(&exchange->kept[i]);
    destroy_side(&exchange->sends);
    destroy_side(&exchange->receives);
    free(exchange);
}

static char *room_for(const lane *end, char **memory) {
    if (!*memory)
        *memory = hpf_spare_take(end->transfer->size);
    if (!*memory)
        hpf_fail_alone(NULL, "out of memory for a message of %zu bytes", end->transfer->size);
    return *memory;
}

static void pack(const lane *end, char *const bases[], char *buffer) {
    for (size_t i = 0; i < end->transfer->piece_count; i++) {
        const hpf_piece *piece = &end->transfer->pieces[i];
        hpf_piece_pack(piece, bases[piece->window], buffer);
        buffer += hpf_piece_size(piece);
    }
}

typedef void apply_function(const hpf_piece *piece, char *base, const char *buffer);

static void apply(const lane *end, char *const bases[], const char *buffer, apply_function *how) {
    for (size_t i = 0; i < end->transfer->piece_count; i++) {
        const hpf_piece *piece = &end->transfer->pieces[i];
        how(piece, bases[piece->window], buffer);
        buffer += hpf_piece_size(piece);
    }
}

/* Sets where the message lies; returns whether that is the buffer. */
static bool locate(lane *end, char *const bases[], bool buffered) {
    buffered = buffered || !end->contiguous;
    end->data = buffered ? room_for(end, &end->buffer) : bases[end->transfer->pieces->window] + end->offset;
    return buffered;
}

static lane *lane_at(const side *out, const side *in, size_t i) {
    return i < in->count ? &in->lanes[i] : &out->lanes[i - in->count];
}

static bool requests_fit(const requests *set, hpf_channel channel, const side *out, const side *in) {
    bool fit = set->messages && set->channel == channel;
    for (size_t i = 0; fit && i < in->count + out->count; i++)
        fit = set->addresses[i] == lane_at(out, in, i)->data;
    return fit;
}

static requests create_requests(hpf_channel channel, const side *out, const side *in) {
    size_t count = in->count + out->count;
    requests set = {hpf_messages_create(channel), channel, (char **)hpf_new(count, sizeof(char *))};
    for (size_t i = 0; i < count; i++) {
        const lane *end = lane_at(out, in, i);
        set.addresses[i] = end->data;
        if (i < in->count)
            hpf_messages_add_receive(set.messages, end->transfer->partner, end->data, end->transfer->size);
        else
            hpf_messages_add_send(set.messages, end->transfer->partner, end->data, end->transfer->size);
    }
    return set;
}

/* Starts the messages of located lanes. */
static void start(hpf_exchange *exchange, hpf_channel channel, const side *out, const side *in) {
    if (out->count + in->count == 0)
        return;
    int i = 0;
    while (i < KEPT_REQUESTS && !requests_fit(&exchange->kept[i], channel, out, in))
        i++;
    if (i == KEPT_REQUESTS) {
        destroy_requests(&exchange->kept[--i]);
        exchange->kept[i] = create_requests(channel, out, in);
    }
    requests chosen = exchange->kept[i];
    memmove(exchange->kept + 1, exchange->kept, (size_t)i * sizeof chosen);
    exchange->kept[0] = chosen;
    exchange->in_flight = chosen.messages;
    hpf_messages_start(chosen.messages);
}

static void finish(hpf_exchange *exchange, const side *in, char *const bases[], apply_function *how) {
    if (exchange->in_flight)
        hpf_messages_wait(exchange->in_flight);
    exchange->in_flight = NULL;
    for (size_t i = 0; i < in->count; i++)
        if (in->lanes[i].data == in->lanes[i].buffer)
            apply(&in->lanes[i], bases, in->lanes[i].buffer, how);
}

static void copy_own(const hpf_exchange *exchange, lane *out, const lane *in, char *const bases[]) {
    if (!out->transfer)
        return;
    if (!exchange->own_corresponds) {
        pack(out, bases, room_for(out, &out->buffer));
        apply(in, bases, out->buffer, hpf_piece_unpack);
        return;
    }
    for (size_t i = 0; i < out->transfer->piece_count; i++) {
        const hpf_piece *to = &in->transfer->pieces[i], *from = &out->transfer->pieces[i];
        hpf_piece_copy(to, bases[to->window], from, bases[from->window]);
    }
}

static void send_contents(hpf_exchange *exchange, hpf_channel channel, side *out, side *in,
                          char *const bases[], bool sources_change) {
    for (size_t i = 0; i < out->count; i++)
        if (locate(&out->lanes[i], bases, sources_change))
            pack(&out->lanes[i], bases, out->lanes[i].buffer);
    for (size_t i = 0; i < in->count; i++)
        locate(&in->lanes[i], bases, false);
    start(exchange, channel, out, in);
    copy_own(exchange, &out->own, &in->own, bases);
}

void hpf_exchange_begin(hpf_exchange *exchange, char *const bases[], bool sources_change) {
    exchange->bases = bases;
    send_contents(exchange, HPF_CHANNEL_SCHEDULE, &exchange->sends, &exchange->receives, bases,
                  sources_change);
}

bool hpf_exchange_test(hpf_exchange *exchange) {
    return !exchange->in_flight || hpf_messages_test(exchange->in_flight);
}

void hpf_exchange_end(hpf_exchange *exchange) {
    if (exchange->in_flight)
        finish(exchange, &exchange->receives, exchange->bases, hpf_piece_unpack);
}

static void each_lane(side *ends, char *const bases[], void (*visit)(lane *end, char *const bases[])) {
    for (size_t i = 0; i < ends->count; i++)
        visit(&ends->lanes[i], bases);
    if (ends->own.transfer)
        visit(&ends->own, bases);
}

static void remember(lane *end, char *const bases[]) { pack(end, bases, room_for(end, &end->remembered)); }

void hpf_exchange_remember(hpf_exchange *exchange, char *const bases[]) {
    each_lane(&exchange->receives, bases, remember);
}

static void pack_changes(lane *end, char *const bases[]) {
    locate(end, bases, true);
    char *restrict changes = end->buffer;
    const char *restrict before = end->remembered;
    pack(end, bases, changes);
    size_t size = end->transfer->size;
    for (size_t i = 0; i < size; i++)
        changes[i] = (char)(changes[i] ^ before[i]);
}

void hpf_exchange_return_changes(hpf_exchange *exchange, char *const bases[]) {
    side *out = &exchange->receives, *in = &exchange->sends;
    each_lane(out, bases, pack_changes);
    for (size_t i = 0; i < in->count; i++)
        locate(&in->lanes[i], bases, true);
    start(exchange, HPF_CHANNEL_WRITE_BACK, out, in);
    if (in->own.transfer)
        apply(&in->own, bases, out->own.buffer, hpf_piece_toggle);
    finish(exchange, in, bases, hpf_piece_toggle);
}

void hpf_exchange_return_all(hpf_exchange *exchange, char *const bases[]) {
    send_contents(exchange, HPF_CHANNEL_WRITE_BACK, &exchange->receives, &exchange->sends, bases, false);
    finish(exchange, &exchange->sends, bases, hpf_piece_unpack);
}
