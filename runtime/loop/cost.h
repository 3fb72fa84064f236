/* What it costs to divide a loop, in nanoseconds. Every figure is the same on all processes. */
#ifndef HPF_LOOP_COST_H
#define HPF_LOOP_COST_H

#include "loop/plan.h"
#include <hpf/region.h>

/* The time is `fixed`, and `factor` times the work as written. */
typedef struct {
    double fixed, factor;
    const hpf_obstacle *why; /* the largest part of it */
    bool is_divided;         /* otherwise every process would run all of the loop, with accessors */
    bool goes_by_elements, is_inspected;
    bool may_fall;      /* from one run to the next, although the loop stays the same */
    bool spares_copies; /* it is known to store to no array whose plain copy is in demand */
} hpf_loop_cost;

/* What the earlier runs of a loop have shown. Starts as zeros. */
typedef struct {
    uint64_t newest_plan, gathered; /* the second stands for the plan and versions of the last gather */
    double combining;               /* its reductions into plain memory, when it was last divided */
    /* For a loop with an inspector: */
    int inspections;       /* runs in a row that needed a new one */
    bool has_run, failed;  /* its executor could not run */
    double effort;         /* of the busiest executor's lookups */
    double forgone, doubt; /* what not dividing it has cost, and how many times over that must pay to try */
} hpf_loop_past;

/* If the work of the region's parallel loops is divided evenly, without messages. */
hpf_loop_cost hpf_cost_at_best(const hpf_region *region);

/* With processes on. */
hpf_loop_cost hpf_cost_of_plan(const hpf_region *region, hpf_plan *plan, const hpf_target targets[],
                               hpf_loop_past *past);

/* Of gathering so many bytes, with the way back if they are written; and of moving an array to another
 * layout. */
double hpf_cost_of_window(double bytes, hpf_intent intent);
double hpf_cost_of_move(const hpf_array *array);

/* For a nest that stores to plain memory in ways that the runtime cannot follow. */
hpf_loop_cost hpf_cost_of_opaque_stores(void);

/* After a divided run of a nest with an inspector. */
void hpf_past_note_inspector(hpf_loop_past *past, bool inspected, bool executed, double effort);

/* remapping.c. Collective, with processes on. Books what other layouts would save the plan, and displaces the
 * arrays for which that has paid; then the nest must be planned again. */
typedef enum { HPF_LAYOUTS_STAY, HPF_LAYOUTS_MAY_CHANGE, HPF_LAYOUTS_CHANGED } hpf_outlook;
hpf_outlook hpf_plan_remap(const hpf_plan *plan, const hpf_target targets[], int home,
                           const hpf_region *region);

/* region.c. What the loops ask of regions. The main thread calls these in step. */

/* What is known about the earlier runs of the region's parallel form. */
hpf_loop_past *hpf_region_past(hpf_region *region);

/* Collective. Returns whether the region has been opened to run as written, and not at this cost. */
bool hpf_region_declines(hpf_region *region, const hpf_loop_cost *cost);

/* Several runs in a row have each needed a test for collisions, of so many nanoseconds. */
void hpf_region_note_tests(hpf_region *region, double cost);

#endif
