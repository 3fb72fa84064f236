/* The as-written form: a loop's own text, run in step on every process, on plain copies of the mapped arrays
 * that lie at the arrays' own addresses. A region is a loop that has this form beside its usual one:
 *
 *     HPF_REGION(file, line, flags, cause, remedy, <its costs and needs>);
 *     if (hpf_region_begin(&hpf_text, obstacle))
 *         <the loop as written>
 *     else
 *         <the loop in parallel, or with accessors>
 *
 * The choice follows from values that all processes share, never from a clock. Costs are estimates in
 * nanoseconds of one core. */
#ifndef HPF_REGION_H
#define HPF_REGION_H

#include "watch.h"

/* Mapped memory that the text may touch. */
typedef struct {
    const volatile void *hpf_root; /* may be plain memory, which needs nothing */
    int hpf_flags;                 /* HPF_WRITES, HPF_TABLE, HPF_DEPTH, HPF_GUARDED, and those below */
    hpf_index hpf_begin, hpf_end;  /* bytes from the root; with HPF_TABLE, from each row */
    /* HPF_TABLE: the first and the last subscript of each table. With HPF_GUARDED, not all need exist. */
    const hpf_index *hpf_rows;
} hpf_need;

enum {
    HPF_UNBOUNDED = 256, /* any part of the array that the root, or a row, points into */
    HPF_UNROOTED = 512   /* any part of any array */
};

HPF_INLINE hpf_need hpf_need_of(const volatile void *hpf_from, int hpf_flags, hpf_index hpf_begin,
                                hpf_index hpf_end, const hpf_index *hpf_rows) {
    hpf_need hpf_result;
    hpf_result.hpf_root = hpf_from;
    hpf_result.hpf_flags = hpf_flags;
    hpf_result.hpf_begin = hpf_begin;
    hpf_result.hpf_end = hpf_end;
    hpf_result.hpf_rows = hpf_rows;
    return hpf_result;
}

/* Static, one for each region. */
typedef struct {
    hpf_site hpf_at;
    int hpf_flags;
    /* Why a loop without parallel ones is sequential; or what makes a parallel one dear, if that is known. */
    hpf_obstacle hpf_why;
    void *hpf_history; /* the runtime's */
} hpf_region_site;

enum {
    HPF_IS_PARALLEL = 1,    /* it is one parallel loop */
    HPF_HOLDS_PARALLEL = 2, /* it is a sequential loop around some */
    HPF_TRIES = 4,          /* its parallel form calls hpf_loop_try */
    HPF_OPEN_ENDED = 8,     /* it may do any amount of work, so it never counts as short */
    HPF_ONLY_TIMED = 16,    /* it has no as-written form */
    HPF_QUIET = 32,         /* it is sequential for a reason that needs no warning */
    HPF_MAY_RECUR = 1024    /* it has an inspector, and stands where it is likely to run again */
};

typedef struct {
    hpf_region_site *hpf_site;
    const hpf_need *hpf_needs;
    int hpf_need_count;
    double hpf_work;     /* as written */
    double hpf_elements; /* more, if accessors reach its mapped elements */
    /* The part of the work that is in parallel loops, how often those start, and how often with a new plan.
     */
    double hpf_divisible, hpf_starts, hpf_plans;
    /* What parallel loops add: in their counted bodies, in their inspectors, and to share plain memory. */
    double hpf_overhead, hpf_inspection, hpf_sharing;
    double hpf_exchanges; /* of shadows, by the parallel loops inside a sequential one */
    double hpf_strided;   /* accesses of parallel loops that jump from row to row */
    /* The rest starts as zeros. */
    hpf_index hpf_trips, hpf_next_trial;
    int hpf_is_open, hpf_holds, hpf_span, hpf_ticket;
} hpf_region;

/* Declares `hpf_text`, to the end of the block. Accesses across rows cost more if each start of a loop makes
 * too many of them for the cache. */
#define HPF_REGION(hpf_file, hpf_line, hpf_kind, hpf_cause, hpf_remedy, ...)                                 \
    static hpf_region_site hpf_place = {{hpf_file, hpf_line}, hpf_kind, {hpf_cause, hpf_remedy}, 0};         \
    const hpf_bytes hpf_old_flags = hpf_flags_hold();                                                        \
    hpf_region hpf_text                                                                                      \
        __attribute__((__cleanup__(hpf_region_end))) = {.hpf_site = &hpf_place, __VA_ARGS__};                \
    if (hpf_text.hpf_starts > 0 && hpf_text.hpf_strided > 500000 * hpf_text.hpf_starts)                      \
        hpf_text.hpf_work += 1.5 * hpf_text.hpf_strided,                                                     \
            hpf_text.hpf_divisible += 1.5 * hpf_text.hpf_strided;                                            \
    hpf_old_flags ? hpf_flags_release(hpf_old_flags, &hpf_text) : (void)0

/* Collective. Returns whether the caller is to run the loop as written; its needs are then met until
 * hpf_region_end. With an obstacle, the other form is the one with accessors, even for a parallel loop; if
 * there are no needs, the answer then is yes. It may be called again while the answer is no. */
int hpf_region_begin(hpf_region *hpf_text, const hpf_obstacle *hpf_hindered);

/* As hpf_loop_begin, but returns null if the nest's plan shows that its region is better run as written. */
hpf_loop *hpf_loop_try(const hpf_nest *hpf_description, hpf_region *hpf_text);

/* What a loop is taken to have if its trips are not known beforehand; and such a loop inside another. */
enum { HPF_USUAL_TRIPS = 16, HPF_FEW_TRIPS = 2, HPF_MANY_TRIPS = 1 << 20 };

/* A region of that kind asks between its trips, ever more rarely, whether to run the rest as written. */
int hpf_region_retry(hpf_region *hpf_text);
HPF_INLINE int hpf_region_takes_over(hpf_region *hpf_text) {
    return ++hpf_text->hpf_trips >= hpf_text->hpf_next_trial + HPF_USUAL_TRIPS && hpf_region_retry(hpf_text);
}

#define HPF_TAKE_OVER(hpf_label)                                                                             \
    (__extension__({                                                                                         \
        if (hpf_region_takes_over(&hpf_text))                                                                \
            goto hpf_label;                                                                                  \
        (void)0;                                                                                             \
    }))

void hpf_region_close(hpf_region *hpf_text);
HPF_INLINE void hpf_region_end(hpf_region *hpf_text) {
    if (hpf_text->hpf_is_open)
        hpf_region_close(hpf_text);
}

/* In a team, only the leader runs a loop as written. Then all threads call hpf_team_share, which gives them
 * the leader's values of the variables that the loop has set. */
int hpf_team_leads(void);
void hpf_team_share(void *hpf_variables, hpf_bytes hpf_size);

/* The mean trips of a loop whose last index lies between so little and so far beyond its first. */
HPF_INLINE hpf_index hpf_mean_trips(hpf_index hpf_least, hpf_index hpf_most, hpf_index hpf_step) {
    return hpf_most < 0 ? 0 : hpf_count_trips((hpf_least > 0 ? hpf_least : 0) / 2 + hpf_most / 2, hpf_step);
}

#endif
