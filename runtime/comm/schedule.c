/* Collecting pieces into one transfer for each partner. */
#include "comm/schedule.h"

static hpf_transfer *transfer_for(hpf_transfers *transfers, int partner) {
    const size_t low = HPF_FIRST_WITHOUT(k, transfers->count, transfers->items[k].partner < partner);
    if (low == transfers->count || transfers->items[low].partner != partner)
        *HPF_SPLICE(transfers, low, 0, 1) = (hpf_transfer){.partner = partner};
    return &transfers->items[low];
}

static void add_piece(hpf_transfers *transfers, int partner, hpf_piece *piece) {
    size_t size = hpf_piece_size(piece);
    if (size == 0) {
        hpf_piece_destroy(piece);
        return;
    }
    hpf_transfer *transfer = transfer_for(transfers, partner);
    transfer->is_contiguous = transfer->size == 0 && hpf_piece_is_contiguous(piece, &transfer->offset);
    transfer->size += size;
    HPF_PUSH(&transfer->pieces, *piece);
    *piece = (hpf_piece){.window = piece->window, .element = piece->element, .rank = piece->rank};
}

void hpf_schedule_send(hpf_schedule *schedule, int to, hpf_piece *piece) {
    add_piece(&schedule->sends, to, piece);
}

void hpf_schedule_receive(hpf_schedule *schedule, int from, hpf_piece *piece) {
    add_piece(&schedule->receives, from, piece);
}

static void destroy_transfers(hpf_transfers *transfers) {
    HPF_EACH(transfer, transfers) {
        HPF_EACH(piece, &transfer->pieces)
            hpf_piece_destroy(piece);
        HPF_FREE(&transfer->pieces);
        hpf_spare_give(transfer->buffer, transfer->size);
        hpf_spare_give(transfer->returned, transfer->size);
    }
    HPF_FREE(transfers);
}

void hpf_schedule_destroy(hpf_schedule *schedule) {
    hpf_exchange_destroy(schedule->exchange);
    schedule->exchange = NULL;
    destroy_transfers(&schedule->sends);
    destroy_transfers(&schedule->receives);
}
