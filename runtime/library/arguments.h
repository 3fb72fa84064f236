/* From the arguments of a call to fields, and the checks of their shapes. */
#ifndef HPF_LIBRARY_ARGUMENTS_H
#define HPF_LIBRARY_ARGUMENTS_H

#include "library/field.h"
#include "numeric/types.h"

/* Stops the run unless the argument is a whole array of known shape. */
hpf_field hpf_field_of(hpf_work *work, const hpf_actual *actual);
/* The field of all that the argument points to: a mapped array in its shape, or with `whole_layout`, in that
 * of its allocation. */
hpf_field hpf_field_of_array(hpf_work *work, hpf_array *array, bool whole_layout);

/* An absent argument has no name. */
typedef struct {
    hpf_work work;
    const hpf_request *request;
    int span; /* of the profile */
    hpf_field result, source, mask, other, indices[HPF_MAX_RANK];
} hpf_call;

/* An argument that shares memory with the result is copied first, unless it is the result itself and the
 * routine can work `in_place`. */
void hpf_call_open(hpf_call *call, const hpf_request *request, bool in_place);
void hpf_call_close(hpf_call *call);

/* Declares `call` and a pointer to its `work`, which are open until the end of the block. */
#define HPF_OPEN_CALL(request, in_place)                                                                     \
    hpf_call call __attribute__((cleanup(hpf_call_close)));                                                  \
    hpf_work *const work = &call.work;                                                                       \
    hpf_call_open(&call, request, in_place)

static inline bool hpf_call_has(const hpf_call *call, int flag) { return call->request->hpf_flags & flag; }

/* These stop the run otherwise. The first two pass an absent field. */
void hpf_require_rank(const hpf_call *call, const hpf_field *field, int rank);
void hpf_require_shape(const hpf_call *call, const hpf_field *field, const hpf_field *model);
/* Returns the request's dimension, which must be one of `field`. */
int hpf_require_dim(const hpf_call *call, const hpf_field *field);

/* Checks the shape of an optional argument against the source's, and fetches it to the model's places. */
hpf_field hpf_call_fetch(hpf_call *call, const hpf_field *field, const hpf_field *model);

/* terms.c. What reductions, scans and scatters combine: a source's elements in a wide type, with the
 * operator's identity where a mask is false. */

typedef struct {
    int op, type;
    size_t size;
    bool on_truth;
    hpf_number identity;            /* of the source's own type, widened */
    hpf_field source, mask, factor; /* they lie alike; the last two may be absent */
} hpf_terms;

/* For the call's operator. Sums and products have at least the range and precision of `result_type`. The
 * caller sets the fields. */
hpf_terms hpf_terms_for(const hpf_call *call, int result_type);

/* hpf_terms_read takes at most hpf_terms_length positions at a time, unless the terms are the source's
 * memory. */
static inline bool hpf_terms_are_in_memory(const hpf_terms *terms) {
    return terms->source.is_dense && terms->source.type == terms->type && !terms->on_truth &&
           !terms->mask.name && !terms->factor.name;
}
static inline hpf_index hpf_terms_length(const hpf_terms *terms) { return hpf_chunk_length(terms->size); }
const void *hpf_terms_read(const hpf_terms *terms, hpf_index position, hpf_index count, hpf_chunk *buffer);

/* Whether the call is a floating-point sum whose bits must not depend on the layout. */
bool hpf_terms_are_reproducible(const hpf_call *call, const hpf_terms *terms);

#endif
