/* What the processes of a pipeline tell each other after each stage: the stores that those further on read.
 * The values go into the readers' shadows, which hold the values from before the sweep until then. */
#ifndef HPF_SWEEP_FACES_H
#define HPF_SWEEP_FACES_H

#include "sweep/course.h"

typedef struct hpf_faces hpf_faces;

/* Local, for a process that has iterations. Borrows all three. The shadows must have their full widths. */
hpf_faces *hpf_faces_create(const hpf_course *course, const hpf_plan *plan, const hpf_target targets[]);

/* Each is called for every stage in turn. Only the first waits. */
void hpf_faces_receive(hpf_faces *faces, hpf_index stage);
void hpf_faces_send(hpf_faces *faces, hpf_index stage);

/* Waits until all that was sent has left. Accepts NULL. */
void hpf_faces_destroy(hpf_faces *faces);

#endif
