/* What reductions, scans and scatters combine: a source's elements in a wide type, with the operator's
 * identity where a mask is false. */
#ifndef HPF_LIBRARY_TERMS_H
#define HPF_LIBRARY_TERMS_H

#include "library/arguments.h"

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
