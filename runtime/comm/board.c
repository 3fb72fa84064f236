/* A send to every other process for each message, and one receive for each sender. */
#include "comm/board.h"
#include "comm/comm.h"
#include "comm/waits.h"

typedef struct {
    hpf_messages *messages;
    void *data;
    bool is_under_way;
} transfer;

struct hpf_board {
    size_t largest;
    transfer *receives;         /* by sender; made when first needed */
    HPF_VECTOR(transfer) sends; /* oldest first */
};

hpf_board *hpf_board_create(size_t largest) {
    hpf_board *board = hpf_new(1, sizeof *board);
    board->largest = largest;
    hpf_waits_note(HPF_FOR_ALL);
    board->receives = hpf_new((size_t)hpf_process_count(), sizeof *board->receives);
    return board;
}

static void release(const transfer *done) {
    hpf_messages_destroy(done->messages);
    free(done->data);
}

void hpf_board_destroy(hpf_board *board) {
    if (!board)
        return;
    HPF_EACH(send, &board->sends) {
        hpf_messages_wait(send->messages);
        release(send);
    }
    for (int from = 0; from < hpf_process_count(); from++)
        release(&board->receives[from]);
    HPF_FREE(&board->sends);
    free(board->receives);
    free(board);
}

/* The next process comes first, since it is usually the next to need the news. */
void hpf_board_publish(hpf_board *board, void *message, size_t size) {
    hpf_messages *messages = hpf_messages_create(&hpf_world, HPF_CHANNEL_MERGE);
    for (int ahead = 1; ahead < hpf_process_count(); ahead++)
        hpf_messages_add(messages, true, (hpf_process_rank() + ahead) % hpf_process_count(), message, size);
    hpf_messages_start(messages);
    HPF_PUSH(&board->sends, (transfer){messages, message, true});
}

void hpf_board_tend(hpf_board *board) {
    size_t left = 0;
    for (; left < board->sends.count && hpf_messages_test(board->sends.items[left].messages); left++)
        release(&board->sends.items[left]);
    if (left > 0)
        HPF_SPLICE(&board->sends, 0, left, 0);
}

const void *hpf_board_take(hpf_board *board, int from) {
    transfer *receive = &board->receives[from];
    if (!receive->messages) {
        receive->data = hpf_aligned_memory(board->largest);
        receive->messages = hpf_messages_create(&hpf_world, HPF_CHANNEL_MERGE);
        hpf_messages_add(receive->messages, false, from, receive->data, board->largest);
    }
    if (!receive->is_under_way)
        hpf_messages_start(receive->messages);
    receive->is_under_way = !hpf_messages_test(receive->messages);
    return receive->is_under_way ? NULL : receive->data;
}
