/* Who sends which bytes to whom, and sending them. A schedule knows nothing of arrays: it lists, for each
 * partner, the pieces of local windows that make up the one message to it and the one from it. Making one
 * needs no message, so a test can pose as any process. */
#ifndef HPF_SCHEDULE_H
#define HPF_SCHEDULE_H

#include "layout/layout.h"

/* Some bytes of window number `window`, whose base is given when the schedule runs.
 *
 * A strided piece has the elements at base + (p0 + p1 + ...) * element, for each combination of one position
 * from each axis, in row-major order of the axes and in list order within one. Only the runs' counts and
 * positions matter. An indexed piece has `stretches` instead, and 0 for the rest. */
typedef struct {
    int window;
    size_t element;
    int rank; /* 0: the one element at the base */
    hpf_runs axes[HPF_MAX_RANK];
    hpf_ranges stretches; /* of bytes from the base */
} hpf_piece;

size_t hpf_piece_size(const hpf_piece *piece); /* in bytes */
void hpf_piece_destroy(hpf_piece *piece);
/* Whether the piece is one stretch of memory in message order; if so, where it starts, in bytes. */
bool hpf_piece_is_contiguous(const hpf_piece *piece, ptrdiff_t *offset);
/* These return the piece's size. With an `original`, which lies as the buffer does, unpacking stores only the
 * bytes in which the two differ. */
size_t hpf_piece_pack(const hpf_piece *piece, const char *base, char *buffer);
size_t hpf_piece_unpack(const hpf_piece *piece, char *base, const char *buffer, const char *original);
/* Both pieces are strided, and their runs correspond item by item, with equal counts. */
void hpf_piece_copy(const hpf_piece *to, char *to_base, const hpf_piece *from, const char *from_base);
bool hpf_pieces_correspond(const hpf_piece *one, const hpf_piece *other);

/* One end of one message. */
typedef struct {
    int partner;
    HPF_VECTOR(hpf_piece) pieces;
    size_t size; /* in bytes */

    /* For running it. */
    bool is_contiguous;
    ptrdiff_t offset;        /* in its window, if it is */
    char *buffer, *returned; /* made when first needed; the second for what comes back to be combined */
    char *data;              /* where the message lies in this run */
} hpf_transfer;

typedef HPF_VECTOR(hpf_transfer) hpf_transfers; /* sorted by partner */

/* All zeros is the empty schedule. A process may be its own partner: those pieces are copied. */
typedef struct {
    hpf_transfers sends, receives;
    struct hpf_exchange *exchange; /* kept from its first run on */
} hpf_schedule;

/* schedule.c. The first two take over the piece's runs and stretches, and drop an empty piece. Both partners
 * add theirs in the same order, before the first run. */
void hpf_schedule_send(hpf_schedule *schedule, int to, hpf_piece *piece);
void hpf_schedule_receive(hpf_schedule *schedule, int from, hpf_piece *piece);
void hpf_schedule_destroy(hpf_schedule *schedule);

/* remap.c. A processor's elements under a layout: the one at positions (p0, p1, ...) is p0 * strides[0] + ...
 * elements from the base of its window. */
typedef struct {
    const hpf_layout *layout;
    const hpf_index *strides;
    int window;
} hpf_placement;

/* Adds the processor's part in copying the elements that both layouts have, which are of one rank. */
void hpf_schedule_remap(hpf_schedule *schedule, hpf_placement to, hpf_placement from, size_t element,
                        int processor);

/* Adds part number `part` of `parts` of each piece of `whole`, which are strided. Running all parts, one
 * after another, does what the whole does, with smaller buffers. Partners' pieces must have equal counts on
 * each axis. */
void hpf_schedule_part(hpf_schedule *schedule, const hpf_schedule *whole, int part, int parts);

/* exchange.c. Runs are collective among the partners. `bases` gives each window's address, and is borrowed
 * until the run's end. A contiguous message travels without a buffer, on requests that are kept for the last
 * few sets of bases, so swapping two arrays sets nothing up again. */

typedef enum {
    HPF_SOURCES_STAY,
    HPF_SOURCES_CHANGE, /* the caller may overwrite them before the end, so every send is packed at once */
    HPF_CHANGES_RETURN  /* the same, and what was sent is kept for HPF_STORE_CHANGES */
} hpf_sources;

/* Forwards. Copies to itself are done when the first returns. The second lets messages advance, and returns
 * whether the third would not wait. */
void hpf_schedule_begin(hpf_schedule *schedule, char *const bases[], hpf_sources sources);
bool hpf_schedule_test(hpf_schedule *schedule);
void hpf_schedule_end(hpf_schedule *schedule);
/* A whole run forwards, part by part. */
void hpf_schedule_run(const hpf_schedule *whole, char *const bases[], int parts);

/* What the owners do with the bytes that come back. */
typedef enum {
    HPF_STORE_ALL,
    HPF_STORE_CHANGES, /* other bytes keep whatever their owner or a third process has put there */
    HPF_COMBINE        /* the caller does the arithmetic, through hpf_schedule_next_pair */
} hpf_operator;

/* A whole run backwards. Only HPF_STORE_CHANGES needs one forwards before it. */
void hpf_schedule_return(hpf_schedule *schedule, char *const bases[], hpf_operator how);
/* Local. Stores the previous result, and gives the owner's and the returned bytes of the next piece. Returns
 * their size, or 0 from the end on. Pieces come by partner and then in their order, so reruns give the same
 * bits. */
size_t hpf_schedule_next_pair(hpf_schedule *schedule, void **into, void **from);

void hpf_exchange_destroy(struct hpf_exchange *exchange);

/* spare.c. Buffers with undefined contents. The second accepts NULL. */
void *hpf_spare_take(size_t size);
void hpf_spare_give(void *buffer, size_t size);

#endif
