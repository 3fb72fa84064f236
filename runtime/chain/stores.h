/* The delayed stores of a link, in buffers that stand in for the array. */
#ifndef HPF_CHAIN_STORES_H
#define HPF_CHAIN_STORES_H

#include "chain/link.h"

/* One element for each trip of a box. All zeros is an empty batch. */
typedef struct {
    hpf_box box;
    char *data;
    size_t capacity;
} hpf_batch;

typedef struct {
    hpf_batch *items;
    size_t count, capacity;
} hpf_batches;

/* Turns the window of a tile with these trips from the array to the batch. */
void hpf_batch_redirect(hpf_batch *batch, const hpf_link *link, const hpf_box *box, hpf_window *window);

/* Stores the batch's trips in `wanted` through the array's window for the tile `whole`. */
void hpf_batch_store(const hpf_batch *batch, const hpf_link *link, const hpf_box *wanted,
                     const hpf_box *whole, const hpf_window *window);

/* Appends an empty batch, or copies of a batch's trips outside `except`. */
hpf_batch *hpf_batches_add(hpf_batches *list);
void hpf_batches_keep(hpf_batches *list, const hpf_batch *batch, const hpf_link *link, const hpf_box *except);
void hpf_batches_destroy(hpf_batches *list);

#endif
