/* Reproducible sums into the elements of an array. <hpf/library.h> has the part that loops use. */
#ifndef HPF_LIBRARY_TALLY_H
#define HPF_LIBRARY_TALLY_H

#include "library/field.h"

/* Adds a term for the element at this row-major offset. Threads may call side by side. */
void hpf_tally_add_at(hpf_tally *tally, int thread, hpf_index offset, const void *term);

/* Collective. Adds the sums to an HPF_IN_LINE field, and destroys the tally. */
void hpf_tally_settle_in(hpf_tally *tally, hpf_work *work, const hpf_field *base);

#endif
