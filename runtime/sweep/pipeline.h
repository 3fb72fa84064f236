/* The pipeline schedule of a sweep: how its iterations are cut into stages, and shared among threads.
 *
 * Processes run the boxes of iterations that they own. Dependences must never lead backwards along a level
 * that is divided, nor from a later stage to an earlier one. So a process or thread can run a stage as soon
 * as those before it have, and while they go on to the next:
 *
 *                level 1 (cut) -->
 *     level 0    | 0 | 1 | 2 | 3 |    process 0      The numbers are the times at which the tiles run.
 *        |       | 1 | 2 | 3 | 4 |    process 1      If a[i][j] needs a[i - 1][j + 1], the cuts lean.
 *        v       | 2 | 3 | 4 | 5 |    process 2
 */
#ifndef HPF_SWEEP_PIPELINE_H
#define HPF_SWEEP_PIPELINE_H

#include "loop/plan.h"
#include <hpf/sweep.h>

typedef struct {
    int depth;
    /* Stage s has the iterations whose trip of level `cut`, plus `slope` times that of level 0, lies in
     * [s * width, (s + 1) * width). Without a cut (-1), there is one stage. */
    int cut;
    hpf_index slope, width, stages;
    hpf_index widest; /* beyond this width, a stage's messages hardly count */
    int shared;       /* the level that a process's threads divide; -1 if the first runs everything */
    bool chained;     /* each thread waits for the one before it */
    bool exchanges;   /* processes wait for each other */
    int along;        /* a level along which they do */
    hpf_index ahead;  /* by how many of its trips a store may lead its home */
    hpf_index reach[HPF_MAX_RANK]; /* the greatest distance along each level */
} hpf_pipeline;

/* Local, and the same on all processes. Returns false if the plan does not suit a pipeline. With a
 * `grain` of 0, even small sweeps have several stages. */
bool hpf_pipeline_choose(hpf_pipeline *pipeline, const hpf_plan *plan, const hpf_sweep *sweep,
                         hpf_index grain);

/* Collective, once for each run. A series of sweeps, as over the planes of a grid, is itself a pipeline if
 * its first process never has to wait for the later ones. So the longer that has lasted, the wider the stages
 * get. */
void hpf_pipeline_join_series(hpf_pipeline *pipeline, const hpf_plan *plan);

/* The trips of a process. Returns whether it has any. */
bool hpf_pipeline_box(const hpf_plan *plan, int process, hpf_range box[]);

/* Shrinks the box to the least one that holds its iterations of a stage, and returns whether there are any.
 */
bool hpf_pipeline_clip(const hpf_pipeline *pipeline, hpf_index stage, hpf_range box[]);

/* The fewest accesses for which a nest without a directive is divided. Collective at first. */
hpf_index hpf_grain(void);

/* ahead.c. Stores to rows that a later process owns, as in an elimination that updates the next rows. They go
 * into the shadows, and from there with the faces to every later process that holds the row. */

/* Sets `ahead` for the plan's stores to shadows, once the rest is chosen. Returns false if they do not suit.
 */
bool hpf_ahead_allow(hpf_pipeline *pipeline, const hpf_plan *plan, const hpf_sweep *sweep);
/* The trips that a process would have if the sweep went on for `ahead` more. Returns whether it has any. */
bool hpf_ahead_box(const hpf_pipeline *pipeline, const hpf_plan *plan, int process, hpf_range box[]);
/* Keeps those of the written elements that the process owns or has shadows for; false if there are none. */
bool hpf_ahead_keep_held(const hpf_plan *plan, const hpf_use *written, int process, hpf_range elements[]);

/* faces.c. What the processes of a pipeline tell each other after each stage: the stores that those further
 * on read. The values go into the readers' shadows, which hold the values from before the sweep until then.
 */

typedef struct hpf_faces hpf_faces;

/* Local. Null for a process that takes no part. Borrows all three. The shadows must have their full widths.
 */
hpf_faces *hpf_faces_create(const hpf_pipeline *pipeline, const hpf_plan *plan, const hpf_target targets[]);

/* Each is called for every stage in turn. Only the first waits. */
void hpf_faces_receive(hpf_faces *faces, hpf_index stage);
void hpf_faces_send(hpf_faces *faces, hpf_index stage);

/* Waits until all that was sent has left. Accepts NULL. */
void hpf_faces_destroy(hpf_faces *faces);

/* fresh.c. Local, and the same on all processes. Keeps the plan from fetching shadows of which the faces
 * bring every element that is read. The first process then need not wait for the others before it starts. */
void hpf_sweep_spare_fetches(const hpf_pipeline *pipeline, const hpf_plan *plan);

/* blocks.c. Moving a sweep's arrays into blocks, for the time of the sweep, if they lie so that no pipeline
 * can run. */

/* Collective. Divides level 0 in blocks, and gives every written element to the process that writes it.
 * Returns false, and moves nothing, if that is not possible or would take longer than the sweep.
 * hpf_sweep_restore moves the arrays back. */
bool hpf_sweep_remap(const hpf_plan *plan, const hpf_nest *nest, const hpf_target targets[]);

#endif
