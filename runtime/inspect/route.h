/* The messages between a halo and the owners of its elements. A process may be its own partner. */
#ifndef HPF_INSPECT_ROUTE_H
#define HPF_INSPECT_ROUTE_H

#include "access/log.h"
#include "array/array.h"
#include "transport/transport.h"

typedef struct {
    size_t begin, size;
} hpf_stretch_of_bytes;

/* The bytes of a buffer that are exchanged with one partner. */
typedef struct {
    int partner;
    size_t begin, size;
} hpf_parcel;

/* What a process wants from one owner: stretches of its share, which lie one after another in the halo. */
typedef struct {
    size_t begin, size; /* in the halo */
    hpf_buffer stretches;
} hpf_wish;

void hpf_wish_add(hpf_wish *wish, size_t position, size_t size);
/* The stretches that follow may repeat earlier ones. */
void hpf_wish_divide(hpf_wish *wish);

/* All zeros is a route that carries nothing. */
typedef struct {
    hpf_buffer owners;    /* parcels of the halo */
    hpf_buffer readers;   /* parcels of `packed` */
    hpf_buffer stretches; /* from the section's origin, in the order of `packed`; empty ones end batches */
    char *packed, *returned;
    size_t packed_size;
    hpf_messages *forward, *backward;
    const char *halo; /* that these are for */
} hpf_route;

/* Collective. Takes a wish for each process, and frees their stretches. */
void hpf_route_create(hpf_route *route, const hpf_array *array, hpf_wish wishes[]);
void hpf_route_destroy(hpf_route *route);

/* These are collective among the partners. The first two fill the halo. */
void hpf_route_fetch(hpf_route *route, const hpf_array *array, char *halo);
void hpf_route_wait(hpf_route *route);
/* Gives the owners the halo's contents, in `returned`. */
void hpf_route_return(hpf_route *route, char *halo);

/* Local. Stores the returned bytes that differ from those fetched. */
void hpf_route_store_changes(const hpf_route *route, const hpf_array *array);

/* Stretches among which no element occurs twice, and their bytes in `packed` and `returned`. */
typedef struct {
    size_t first, end;
    size_t begin, size;
} hpf_batch;

/* Local. Unpacks the batch, which is all zeros at first, and packs the next. Returns whether there is one. */
bool hpf_route_next_batch(const hpf_route *route, const hpf_array *array, hpf_batch *batch);

#endif
