/* Who sends which bytes to whom. A schedule knows nothing of arrays or of MPI: it lists, for each partner,
 * the pieces of local windows that make up the one message to it and the one from it. */
#ifndef HPF_SCHEDULE_H
#define HPF_SCHEDULE_H

#include "layout/runs.h"

/* The elements at base + (p0 + p1 + ...) * element, for each combination of one position from each axis, in
 * row-major order of the axes and in list order within one. Only the runs' counts and positions matter. The
 * base is that of window number `window`, and is given when the schedule runs. */
typedef struct {
    int window;
    size_t element;
    int rank; /* 0: the one element at the base */
    hpf_runs axes[HPF_MAX_RANK];
} hpf_piece;

size_t hpf_piece_size(const hpf_piece *piece); /* in bytes */
void hpf_piece_destroy(hpf_piece *piece);
/* Whether the piece is one stretch of memory in message order; if so, where it starts, in bytes. */
bool hpf_piece_is_contiguous(const hpf_piece *piece, ptrdiff_t *offset);
void hpf_piece_pack(const hpf_piece *piece, const char *base, char *buffer);
void hpf_piece_unpack(const hpf_piece *piece, char *base, const char *buffer);
/* Exclusive-ors the buffer into the piece, and leaves alone the bytes where the buffer holds 0. */
void hpf_piece_toggle(const hpf_piece *piece, char *base, const char *buffer);
/* The two pieces' runs correspond item by item, with equal counts. */
void hpf_piece_copy(const hpf_piece *to, char *to_base, const hpf_piece *from, const char *from_base);
bool hpf_pieces_correspond(const hpf_piece *one, const hpf_piece *other);

typedef struct {
    int partner;
    hpf_piece *pieces;
    size_t piece_count;
    size_t size; /* in bytes */
} hpf_transfer;

/* All zeros is the empty schedule. A process may be its own partner: those pieces are copied. */
typedef struct {
    hpf_transfer *sends, *receives;
    size_t send_count, receive_count;
} hpf_schedule;

/* These take over the piece's runs, and drop an empty piece. Both partners add theirs in the same order. */
void hpf_schedule_send(hpf_schedule *schedule, int to, hpf_piece *piece);
void hpf_schedule_receive(hpf_schedule *schedule, int from, hpf_piece *piece);
void hpf_schedule_destroy(hpf_schedule *schedule);

#endif
