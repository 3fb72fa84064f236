/* Collecting pieces into one transfer for each partner. Transfers are sorted by partner. */
#include "schedule/schedule.h"
#include "process/process.h"
#include <stdlib.h>
#include <string.h>

/* Makes room for one more item. A list's capacity is its count, rounded up to a power of two. */
static void *with_room(void *items, size_t count, size_t size) {
    return count & (count - 1) ? items : hpf_resize(items, count ? 2 * count : 1, size);
}

static hpf_transfer *transfer_for(hpf_transfer **transfers, size_t *count, int partner) {
    size_t low = 0, high = *count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if ((*transfers)[middle].partner < partner)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == *count || (*transfers)[low].partner != partner) {
        *transfers = with_room(*transfers, *count, sizeof **transfers);
        memmove(*transfers + low + 1, *transfers + low, (*count - low) * sizeof **transfers);
        (*transfers)[low] = (hpf_transfer){.partner = partner};
        ++*count;
    }
    return *transfers + low;
}

static void add_piece(hpf_transfer **transfers, size_t *count, int partner, hpf_piece *piece) {
    size_t size = hpf_piece_size(piece);
    if (size == 0) {
        hpf_piece_destroy(piece);
        return;
    }
    hpf_transfer *transfer = transfer_for(transfers, count, partner);
    transfer->pieces = with_room(transfer->pieces, transfer->piece_count, sizeof *piece);
    transfer->pieces[transfer->piece_count++] = *piece;
    transfer->size += size;
    memset(piece->axes, 0, sizeof piece->axes);
}

void hpf_schedule_send(hpf_schedule *schedule, int to, hpf_piece *piece) {
    add_piece(&schedule->sends, &schedule->send_count, to, piece);
}

void hpf_schedule_receive(hpf_schedule *schedule, int from, hpf_piece *piece) {
    add_piece(&schedule->receives, &schedule->receive_count, from, piece);
}

static void destroy_transfers(hpf_transfer *transfers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < transfers[i].piece_count; k++)
            hpf_piece_destroy(&transfers[i].pieces[k]);
        free(transfers[i].pieces);
    }
    free(transfers);
}

void hpf_schedule_destroy(hpf_schedule *schedule) {
    destroy_transfers(schedule->sends, schedule->send_count);
    destroy_transfers(schedule->receives, schedule->receive_count);
    *schedule = (hpf_schedule){0};
}
