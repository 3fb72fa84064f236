/* From the arguments of a call to fields, and the checks of their shapes. */
#ifndef HPF_LIBRARY_ARGUMENTS_H
#define HPF_LIBRARY_ARGUMENTS_H

#include "library/move.h"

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

static inline bool hpf_call_has(const hpf_call *call, int flag) { return call->request->hpf_flags & flag; }

/* These stop the run otherwise. The first two pass an absent field. */
void hpf_require_rank(const hpf_call *call, const hpf_field *field, int rank);
void hpf_require_shape(const hpf_call *call, const hpf_field *field, const hpf_field *model);
/* Returns the request's dimension, which must be one of `field`. */
int hpf_require_dim(const hpf_call *call, const hpf_field *field);

/* Checks the shape of an optional argument against the source's, and fetches it to the model's places. */
hpf_field hpf_call_fetch(hpf_call *call, const hpf_field *field, const hpf_field *model);

#endif
