/* Messages that any process sends to all others whenever it has news, and that nobody waits for unless it
 * needs them. Those of one sender arrive in order. Each must be taken before the processes talk in another
 * way. */
#ifndef HPF_COMM_BOARD_H
#define HPF_COMM_BOARD_H

#include <stddef.h>

typedef struct hpf_board hpf_board;

/* Local. No message is larger than `largest` bytes. */
hpf_board *hpf_board_create(size_t largest);
/* Waits until all that this process has published has left. Accepts NULL. */
void hpf_board_destroy(hpf_board *board);

/* Takes over the message, which came from malloc, and returns at once. */
void hpf_board_publish(hpf_board *board, void *message, size_t size);
/* Lets published messages advance. */
void hpf_board_tend(hpf_board *board);

/* Call it only while that process has another message to come. Returns that, until the next call, or NULL if
 * it has not arrived. */
const void *hpf_board_take(hpf_board *board, int from);

#endif
