/* Taking elements from one field to another that lies differently. All of this is collective. */
#ifndef HPF_LIBRARY_MOVE_H
#define HPF_LIBRARY_MOVE_H

#include "library/field.h"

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

#endif
