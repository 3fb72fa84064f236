/* A field is an array as the library sees it: an argument, a temporary, or a view of either. It says which
 * elements each process holds, and where this one keeps its own. Fields are passed as values. */
#ifndef HPF_LIBRARY_FIELD_H
#define HPF_LIBRARY_FIELD_H

#include "array/array.h"
#include "library/work.h"
#include <hpf/library.h>

typedef enum {
    HPF_EVERYWHERE, /* every process holds all of it */
    HPF_BY_LAYOUT,  /* its dimensions follow those of a layout */
    HPF_IN_LINE     /* each process holds one stretch of the row-major order, without gaps in memory */
} hpf_holding_kind;

typedef struct {
    hpf_index extent;
    int follows;   /* HPF_BY_LAYOUT: a distributed dimension of the layout, or -1 */
    bool is_slots; /* it has one index for each coordinate of the dimension that it follows */
    /* This process holds `count` indices, `stride` elements apart. HPF_IN_LINE: as if it held all. */
    hpf_index count, stride;
} hpf_field_dim;

typedef struct {
    const char *name;
    int type;
    size_t element;
    int rank;
    hpf_field_dim dims[HPF_MAX_RANK];
    hpf_holding_kind kind;
    const hpf_layout *layout;
    bool has_copies; /* HPF_BY_LAYOUT: all processes along a replicated axis hold the elements */
    /* Process p holds the row-major offsets [cuts[p], cuts[p + 1]). Null if a field of another kind than
     * HPF_IN_LINE does not happen to lie so. */
    const hpf_index *cuts;

    /* This process's elements have the positions [0, held), in row-major order. */
    hpf_index held;
    char *origin;
    bool is_dense;
    bool is_temporary; /* `origin` is the work's memory, and this value is the one to give it back */
    hpf_array *array;  /* that the memory belongs to, if any */
} hpf_field;

/* Derives the counts, `held`, `cuts` and `is_dense` from the rest. */
void hpf_field_complete(hpf_work *work, hpf_field *field);
/* The indices of a dimension that a process holds, by position. Not for HPF_IN_LINE. */
hpf_runs hpf_field_runs(const hpf_field *field, int dim, int process);
hpf_index hpf_field_size(const hpf_field *field);
/* The product of this process's counts in the dimensions [begin, end). */
hpf_index hpf_field_count(const hpf_field *field, int begin, int end);
/* Whether every process holds the same elements of both, so that positions agree. */
bool hpf_fields_alike(const hpf_work *work, const hpf_field *one, const hpf_field *other);
/* The index at a position of a list of runs. */
hpf_index hpf_runs_index(const hpf_runs *runs, hpf_index position);
/* The row-major offset in the whole array of one of this process's elements. */
hpf_index hpf_field_offset(const hpf_work *work, const hpf_field *field, hpf_index position);

/* Models: fields without memory, of the shape of `field`. The first has these cuts, or if they are null, even
 * ones at multiples of `unit`. The second deals out blocks of its longest dimension. */
hpf_field hpf_field_in_line(hpf_work *work, const hpf_field *field, const hpf_index cuts[], hpf_index unit);
hpf_field hpf_field_in_blocks(hpf_work *work, const hpf_field *field);

/* A dense temporary of zeros that lies like the model. For HPF_BYTES it has the model's size of element. */
hpf_field hpf_field_create(hpf_work *work, const hpf_field *model, int type);
/* The same over memory that is there. */
hpf_field hpf_field_over(const hpf_field *model, int type, void *memory);
/* Does nothing unless the field is a temporary. */
void hpf_field_discard(hpf_work *work, const hpf_field *field);

/* Views, of a field that is not HPF_IN_LINE: without a dimension, with a new one along which the elements
 * repeat, and with one moved to the end. */
hpf_field hpf_field_without(hpf_work *work, const hpf_field *field, int dim);
hpf_field hpf_field_with(hpf_work *work, const hpf_field *field, int dim, hpf_index extent);
hpf_field hpf_field_rotated(hpf_work *work, const hpf_field *field, int dim);
/* The view of an HPF_IN_LINE field as a vector. */
hpf_field hpf_field_flat(hpf_work *work, const hpf_field *field);

/* Any thread may use these on the positions [position, position + count). `buffer` has room for them as
 * `type`. hpf_field_read returns the elements, in the field's own memory if it can. hpf_field_target returns
 * where to compute what hpf_field_write is then given. */
const void *hpf_field_read(const hpf_field *field, hpf_index position, hpf_index count, int type,
                           void *buffer);
void *hpf_field_target(const hpf_field *field, hpf_index position, hpf_index count, int type, void *buffer);
void hpf_field_write(const hpf_field *field, hpf_index position, hpf_index count, int type,
                     const void *values);

/* Local. Copies and converts between fields that lie alike. */
void hpf_field_copy(const hpf_work *work, const hpf_field *to, const hpf_field *from);

/* move.c. Taking elements from one field to another that lies differently. All of this is collective. */

/* to[i]... = from[i + shift]..., with the shift in dimension `dim`, wherever both exist. The fields have one
 * rank and type, and do not overlap. Several processes may hold an element of `to`, but of `from` only if all
 * do. */
void hpf_field_move(const hpf_work *work, const hpf_field *to, const hpf_field *from, int dim,
                    hpf_index shift);

/* to = from, for any types. Only vectors may differ in their extents. */
void hpf_field_assign(hpf_work *work, const hpf_field *to, const hpf_field *from);

/* The field with this type, and with rows that run through memory: itself, or a temporary. */
hpf_field hpf_field_as(hpf_work *work, const hpf_field *field, int type);

/* The field's elements where the model has its own: a view, or a temporary. Dense if the model is
 * HPF_IN_LINE. */
hpf_field hpf_field_fetch(hpf_work *work, const hpf_field *field, const hpf_field *model);

/* The field so that each element has one holder, and the same as HPF_IN_LINE. Neither moves more than it
 * must. */
hpf_field hpf_field_divide(hpf_work *work, const hpf_field *field);
hpf_field hpf_field_line_up(hpf_work *work, const hpf_field *field);

/* Where to compute a result in the model's places: as hpf_field_fetch, but a temporary holds zeros. Both
 * kinds of field then go back through hpf_field_deliver, which discards them. */
hpf_field hpf_field_stage(hpf_work *work, const hpf_field *result, const hpf_field *model);
void hpf_field_deliver(hpf_work *work, const hpf_field *result, const hpf_field *staged);

/* tally.c. Reproducible sums into the elements of an array. <hpf/library.h> has the part that loops use. */

/* Adds a term for the element at this row-major offset. Threads may call side by side. */
void hpf_tally_add_at(hpf_tally *tally, int thread, hpf_index offset, const void *term);

/* Collective. Adds the sums to an HPF_IN_LINE field, and destroys the tally. */
void hpf_tally_flush_into(hpf_tally *tally, hpf_work *work, const hpf_field *base);

#endif
