/* The plan of a nest: which iterations run where, and how each view reaches memory.
 *
 * A plan is made in steps, one file each:
 *     bind.c        views -> the arrays that they point into
 *     parts.c       the iteration space -> boxes in which every subscript is affine
 *     uses.c        subscripts -> indices in the array's dimensions
 *     windows.c     each view of a part -> in place, or gathered; each part -> counted, or general
 *     old_values.c  reads of a forall -> copies
 *     sharing.c     views of one array -> one window, whose elements travel once
 *     tiling.c      sizes of tiles and rounds
 *     share.c       this process's iterations (iterations.c) and buffers (needs.c) -> blocks for each thread
 * All but the last use only what every process knows, so all decide alike without a message. None of them
 * asks which process it runs on, so a test can pose as any. */
#ifndef HPF_LOOP_PLAN_H
#define HPF_LOOP_PLAN_H

#include "array/array.h"
#include "comm/schedule.h"
#include "loop/term.h"
#include <hpf/loop.h>

/* A flag that sweep/ adds to a nest's own: it delivers the stores to shadows itself. */
enum { HPF_SWEPT = 1 << 20 };

/* What a view points to in one run of its nest. */
typedef struct {
    hpf_array *array; /* NULL for plain memory */
    char *root;
    hpf_index offset; /* of the root in the array, in elements */
    int twin;         /* the first view of the same array */
    bool usable;      /* by the counted body */
} hpf_target;

/* How a window orders one dimension. */
typedef enum {
    HPF_BY_INDEX,    /* consecutive indices lie side by side */
    HPF_BY_POSITION, /* as the owner's section has them */
    HPF_BY_ORDINAL,  /* one place for each of the process's trips of the dimension's level */
    HPF_BY_OTHER     /* takes no room: a later dimension moves with the same level, as on a diagonal */
} hpf_ordering;

typedef enum {
    HPF_UNUSED,   /* the view is neither read nor written */
    HPF_LOCAL,    /* in plain memory, or in what the process owns */
    HPF_SHADOWED, /* in the section and its shadows */
    HPF_GATHERED  /* in a buffer */
} hpf_place;

typedef enum {
    HPF_NO_COPY,
    HPF_ROLLING_COPY, /* each thread keeps the old values of the few rows around its tile */
    HPF_WHOLE_COPY,   /* the threads copy all that the view reads before any of them stores */
    HPF_TILE_COPY     /* each tile's elements pass through a padded buffer */
} hpf_copy_kind;

/* Why a use travels. */
typedef enum {
    HPF_STAYS,
    HPF_READ,
    HPF_UPDATED,    /* it is fetched, and its owners take what has changed */
    HPF_REPLACED,   /* it is fetched, and its owners take all of it back */
    HPF_OVERWRITTEN /* it is only sent to its owners */
} hpf_intent;

/* A few trips that differ from the others, such as those at which a[i][j] and a[k][j] are one element. */
typedef struct {
    int level;
    hpf_range trips;
} hpf_pivot;
typedef HPF_VECTOR(hpf_pivot) hpf_pivots;

/* One subscript of a view within a part. */
typedef struct {
    hpf_term value;   /* without the references' offsets */
    hpf_term reach;   /* with them */
    hpf_index stride; /* in the whole array */
    int dim;          /* -1 in plain memory and in a flat use */
    int level;        /* as the body has it, although the value may be constant in this part */
    bool any, by_trip, unit, as_declared;
} hpf_slot;

/* Where a use's elements lie in this run. Subscripts ordered by index add value * stride elements to `base`;
 * the others add their place in the order * stride. */
typedef struct {
    uintptr_t base;
    hpf_index strides[HPF_MAX_RANK];
    uintptr_t begin, end; /* the bytes that are safe to read */
} hpf_frame;

/* A view within a part. */
typedef struct hpf_use {
    struct hpf_part *part; /* these two are set in a plan's uses */
    int view;
    int flags, twin;
    hpf_index element, offset;
    int slot_count, references;
    hpf_slot slots[HPF_MAX_RANK];
    const hpf_index *offsets;

    const hpf_layout *layout; /* NULL for plain memory */
    /* The subscripts add up to an offset in the array, of which the window holds whole rows. */
    bool flat;
    hpf_index shifts[HPF_MAX_RANK]; /* index - subscript */
    hpf_term dims[HPF_MAX_RANK];    /* the indices of all references, and of the uses that it carries */

    hpf_pivot limit;       /* the trips that may reach the view; all if the level is -1 */
    bool array_is_written; /* by any view of the nest */
    hpf_place place;
    hpf_ordering orders[HPF_MAX_RANK];
    bool collective; /* HPF_GATHERED: all processes get the same buffer, by a broadcast or an all-gather */
    hpf_copy_kind copy;
    hpf_range rolling; /* rows read or written, relative to scale * trip */
    hpf_range safe;    /* plain memory: elements, counted from the root, that are known to exist */
    uint64_t *marks;   /* HPF_SHADOWED: names for the shadows that each reference needs */
    int mark_count;
    /* Uses that share a window form a list. Its first, the holder, has the buffer. Null if there is no other.
     */
    struct hpf_use *holder, *next;
    bool is_carried;   /* its elements travel with another use of the list */
    bool is_exclusive; /* nothing but this process's window stores to its elements */
    size_t moved;      /* the bytes that a typical process gathers for it, in all rounds */

    /* From here on, about this process alone. */
    hpf_index starts[HPF_MAX_RANK];  /* the index at place 0, where the order is by index */
    hpf_index strides[HPF_MAX_RANK]; /* of the buffer */
    char *buffer;
    size_t buffer_size, buffer_capacity;
    hpf_intent intent; /* in this run */
    hpf_stamp held;    /* what the buffer holds */
    hpf_frame frame, copy_frame;
} hpf_use;

/* The element whose owner runs an iteration. */
typedef struct {
    const hpf_layout *layout; /* NULL: all processors share the iterations */
    hpf_term dims[HPF_MAX_RANK];
    bool shared[HPF_MAX_RANK]; /* the processors along this dimension's axis share them */
} hpf_home;

typedef struct hpf_part {
    int depth, processors;
    hpf_range box[HPF_MAX_RANK]; /* trips */
    hpf_home home;
    bool whole_rows; /* only level 0 may be divided */
    bool counted;
    hpf_use *uses;                  /* one for each view, if the body uses views */
    hpf_index limits[HPF_MAX_RANK]; /* on a tile's trips */
    bool backward;                  /* level 0's tiles come last to first */
    hpf_index rounds;               /* each takes a slice of every process's trips of level 0 */
} hpf_part;

/* The product of a set of trips for each level. Positions are ordinals among the process's trips. */
typedef struct {
    hpf_runs levels[HPF_MAX_RANK];
} hpf_trips;

typedef struct {
    const hpf_part *part;
    hpf_trips trips;
} hpf_block;

/* One thread's iterations. The first `ready` blocks wait neither for messages nor for a fence. */
typedef struct {
    HPF_VECTOR(hpf_block);
    size_t ready;
} hpf_worklist;

typedef struct hpf_traffic hpf_traffic;

typedef struct {
    uint64_t id; /* never reused */
    int depth, flags;
    int view_count; /* 0 if the body does not use views */
    hpf_level levels[HPF_MAX_RANK];
    int part_count;
    hpf_part *parts;                        /* the largest first */
    HPF_VECTOR(const hpf_layout *) layouts; /* retained */
    bool distributed;                       /* processors are processes, with windows of their own */
    bool serves;                            /* accessors may reach other processes */
    bool scatters;                          /* it reduces into an array */
    bool travels;                           /* some view is shadowed or gathered */
    bool overlaps;                          /* tiles run while its messages travel */
    bool fenced;                            /* all threads finish the first part before any starts another */
    bool copies_first;                      /* all threads must have made their copies before any stores */
    hpf_index rounds;
    size_t weight; /* an estimate of the bytes in buffers, the same on all processes */
    /* A busy thread's part of all iterations, in each body. Both are 0 until cost.c has asked. */
    double counted_share, general_share;

    /* From here on, about this process alone. */
    int processor, threads;
    hpf_index round;
    hpf_worklist *work;                   /* for each thread */
    hpf_index (*widths)[HPF_MAX_RANK][2]; /* for each view: the shadows that it needs */
    hpf_traffic *traffic;
} hpf_plan;

/* bind.c. Fills in the targets of the views that matter, and returns the home view or -1. The first, which is
 * collective, also gives displaced arrays their declared layouts back. */
int hpf_bind(const hpf_nest *nest, hpf_target targets[]);
int hpf_bind_in_place(const hpf_nest *nest, hpf_target targets[]);
bool hpf_targets_are_displaced(const hpf_nest *nest, const hpf_target targets[]);
/* Collective. Whether the nest stores through a pointer to plain memory in ways that the runtime cannot
 * follow. */
bool hpf_has_opaque_stores(const hpf_nest *nest);

/* Cuts that a first attempt at a plan has shown to be of use. */
typedef struct {
    bool at_edges; /* where a view leaves its dimension */
    hpf_pivots pivots;
} hpf_cuts;

/* parts.c. Cuts the nest at the places where the subscripts of the counted views or of the home change. */
void hpf_plan_cut(hpf_plan *plan, const hpf_nest *nest, const hpf_target targets[], int home,
                  const hpf_cuts *further);
/* The subscript over the box. Returns false if it is not affine there; the term is then meaningless. */
bool hpf_subscript_resolve(const hpf_subscript *subscript, const hpf_level levels[], const hpf_range box[],
                           hpf_term *result);

/* uses.c. Returns whether the counted body can use the view. Either way, if the view is mapped, `dims` tells
 * roughly where it lies. */
bool hpf_use_create(hpf_use *use, const hpf_view *view, const hpf_target *target, const hpf_level levels[],
                    const hpf_range box[]);
/* How many subscripts describe the view. */
static inline int hpf_subscript_count(const hpf_view *view) {
    return view->hpf_rank + (view->hpf_flags & HPF_LIMITED ? 1 : 0);
}
/* The stride of subscript `k` of so many, which name the array's last dimensions. */
static inline hpf_index hpf_stride_by_position(const hpf_layout *layout, int count, int k) {
    return hpf_layout_stride(layout, (int)hpf_max(layout->rank - count, 0) + k);
}
/* The first dimension that the window must have as the array does, because of an HPF_AS_DECLARED subscript
 * before it; or the rank. */
int hpf_use_whole_from(const hpf_use *use);
/* The indices that one reference names. */
void hpf_use_reference(const hpf_use *use, int reference, const hpf_range box[], hpf_term dims[]);
/* The values of a subscript at which the counted body can use it, whatever the others are. */
hpf_range hpf_use_room(const hpf_use *use, int slot);
/* The elements, counted from the root, from the least to the greatest that a reference names. */
hpf_range hpf_use_offsets(const hpf_use *use, const hpf_range box[]);
/* The indices of a dimension that it names in the box, as far as the array has them. */
static inline hpf_range hpf_use_indices(const hpf_use *use, int dim, const hpf_range box[]) {
    return hpf_range_meet(hpf_term_in(use->dims[dim], box), hpf_dim_range(use->layout, dim));
}
/* Whether the hulls of what two uses name in their boxes overlap in the first `rank` dimensions. */
bool hpf_uses_may_overlap(const hpf_use *one, const hpf_range box[], const hpf_use *other,
                          const hpf_range other_box[], int rank);
/* Whether the program surely touches both ends of those, so that all of them exist. */
bool hpf_use_names_its_hull(const hpf_use *use, const hpf_plan *plan);

/* iterations.c. The trips that a processor runs in a round. Returns false, and no runs, if there are none. */
bool hpf_part_iterations(const hpf_part *part, int processor, hpf_index round, hpf_trips *result);
/* Keeps the share of one among several that divide the trips in blocks. Returns whether it has any. */
bool hpf_trips_divide(hpf_trips *trips, const hpf_part *part, int sharer, int sharers);
/* The trips of the level of a contiguous home dimension that go to a coordinate. */
hpf_range hpf_home_range(const hpf_part *part, int dim, int coordinate);
/* Indices that the home names, with those outside the array moved to its edge. */
hpf_range hpf_home_clamp(const hpf_home *home, int dim, hpf_range indices);
/* Keeps the trips in `domain` at which the term names an index of the coordinate. As hpf_term_preimage. */
void hpf_keep_owned_trips(hpf_runs *trips, const hpf_layout *layout, int dim, int coordinate, hpf_term term,
                          hpf_range domain, bool roughly);
/* The first round's trips of a processor that is likely to have a full share of the part. */
hpf_trips hpf_part_typical_trips(const hpf_part *part);
/* Whether some processes may run only part of the level, and whether each runs consecutive trips of it. */
bool hpf_level_is_divided(const hpf_part *part, int level);
bool hpf_level_is_dense(const hpf_part *part, int level);
/* How many iterations there are. */
double hpf_trips_volume(const hpf_trips *trips, int depth);
double hpf_box_volume(const hpf_range box[], int depth);
/* All trips of these levels. */
void hpf_levels_box(const hpf_level levels[], int depth, hpf_range box[]);
/* Whether the trips of some level are only a hull of those that run. */
bool hpf_levels_have_hull(const hpf_level levels[], int depth);
hpf_trips hpf_trips_of_box(const hpf_part *part);
/* The least box that holds the trips. */
void hpf_trips_box(const hpf_trips *trips, int depth, hpf_range box[]);
hpf_trips hpf_trips_copy(const hpf_trips *from, int depth);
void hpf_trips_destroy(hpf_trips *trips);
/* For local trips, which are destroyed at the end of the block. */
#define HPF_AUTO_TRIPS __attribute__((cleanup(hpf_trips_destroy)))

/* windows.c. Chooses the places of a part's uses, and returns whether it can be counted. */
bool hpf_part_place(hpf_part *part, const hpf_plan *plan);
/* The coordinates along an axis of the home that may have iterations. */
hpf_range hpf_busy_coordinates(const hpf_part *part, int axis);
void hpf_use_gather(hpf_use *use);

/* old_values.c. Arranges for HPF_OLD views to read the old values; returns false if that is not possible. */
bool hpf_plan_old_values(hpf_plan *plan, const hpf_target targets[]);

/* sharing.c. Gives one buffer to the uses of a part through which an iteration could otherwise miss its own
 * store. Returns false if that is not possible. */
bool hpf_part_join_windows(hpf_part *part, const hpf_plan *plan);
/* Adds the trips without which those would need no common buffer, or a view no messages. */
void hpf_plan_find_pivots(const hpf_plan *plan, hpf_pivots *pivots);
/* Once all places are final. Lets uses carry others, and finds those that are exclusive. */
void hpf_plan_merge_windows(hpf_plan *plan);
/* Whether some view must see the values from before the nest's stores. */
bool hpf_plan_reads_old_values(const hpf_plan *plan);

/* tiling.c. Limits the tiles, and divides large gathers in rounds. */
void hpf_plan_tiles(hpf_plan *plan);

/* needs.c. The shape of the buffer in which a gathered use serves the trips: returns its size in bytes. */
size_t hpf_use_shape(const hpf_use *use, const hpf_trips *trips, hpf_index starts[], hpf_index strides[]);
/* The bytes that it names at the trips, or a few more. */
size_t hpf_use_size(const hpf_use *use, const hpf_trips *trips);

/* Adds what a processor sends and receives for one use. Its section has the given strides, and is window
 * number `section`; the use's buffer is window `buffer`. */
typedef struct {
    hpf_schedule *schedule;
    int processor;
    hpf_index round;
    int section, buffer;
    const hpf_index *strides;
} hpf_endpoint;
void hpf_use_schedule(const hpf_use *use, const hpf_endpoint *endpoint);

/* collectives.c. Whether a gathered use suits a collective. Its schedule then only copies what each process
 * owns into its buffer, and hpf_collective_complete does the rest. */
bool hpf_collective_suits(const hpf_use *use);
void hpf_collective_complete(const hpf_use *use);

/* partners.c. A superset of the processors that own some of the indices, which are given for each dimension;
 * and a superset of those that need elements at these coordinates for the use. */
typedef HPF_VECTOR(int) hpf_partners;
hpf_partners hpf_owners_of(const hpf_layout *layout, const hpf_runs indices[]);
hpf_partners hpf_readers_of(const hpf_use *use, const int coordinates[]);
/* Keeps the trips that may name elements at these coordinates, and returns whether there are any. */
bool hpf_keep_readers(const hpf_use *use, const int coordinates[], hpf_trips *trips);
/* The indices in the dimension that the term takes at the trips, or a few more. */
hpf_runs hpf_term_indices(hpf_term term, const hpf_trips *trips, hpf_range limits);

/* plan.c. `processors` are processes if `distributed`, and else threads. */
hpf_plan *hpf_plan_create(const hpf_nest *nest, const hpf_target targets[], int home, int processors,
                          bool distributed);
void hpf_plan_destroy(hpf_plan *plan);
bool hpf_plan_is_all_counted(const hpf_plan *plan);
/* The number of views that a counted body may need windows for. */
int hpf_nest_counted_views(const hpf_nest *nest);

/* share.c. Deals out one round of a process's iterations to its threads, and sizes its buffers. */
void hpf_plan_share(hpf_plan *plan, int processor, int threads, hpf_index round);
void hpf_plan_unshare(hpf_plan *plan);
/* Gives a use the buffer that it needs, or takes it away. */
void hpf_use_allocate(hpf_use *use);
void hpf_use_release(hpf_use *use);

static inline bool hpf_use_is_written(const hpf_use *use) { return (use->flags & HPF_WRITES) != 0; }

static inline const hpf_use *hpf_use_holder(const hpf_use *use) { return use->holder ? use->holder : use; }
#define HPF_EACH_SHARER(sharer, use)                                                                         \
    for (const hpf_use *sharer = hpf_use_holder(use); sharer; sharer = sharer->next)

/* The uses of all parts, by number or in a loop. Those of general parts are HPF_UNUSED. */
static inline int hpf_plan_use_count(const hpf_plan *plan) { return plan->part_count * plan->view_count; }
static inline hpf_use *hpf_plan_use(const hpf_plan *plan, int n) { return plan->parts[0].uses + n; }
#define HPF_EACH_USE(use, plan)                                                                              \
    for (hpf_use *use = (plan)->parts->uses; use && use < hpf_plan_use(plan, hpf_plan_use_count(plan)); use++)

/* frames.c. From plans to addresses: the base and the strides with which the counted body reaches a view. */

/* Sets the frames of all uses for one run, or one round. Buffers and shadows must be in place. */
void hpf_plan_frames(const hpf_plan *plan, const hpf_target targets[]);

/* Whether the body, in the form that it has, can take several of these trips of a level in one tile. */
bool hpf_use_can_stride(const hpf_use *use, int level, hpf_run trips);

/* The window for a tile, which has a run of trips at each level. */
void hpf_use_window(const hpf_use *use, const hpf_frame *frame, const hpf_run tile[], hpf_window *window);

/* Gives the tile the indices of a box of trips. */
void hpf_tile_set_box(hpf_tile *tile, const hpf_level levels[], int depth, const hpf_range box[]);

/* cache.c. Keeping plans from one run of a nest to the next. Main thread only.
 *
 * What is kept and what is dropped depends on nothing but what all processes know, since they must agree on
 * which buffers are still valid. */

/* The plan for the nest as it is bound now, shared out for this process and with its buffers. It lasts until
 * the next call. */
hpf_plan *hpf_plans_find(const hpf_nest *nest, const hpf_target targets[], int home);

/* How many threads of a process take the nest's tiles. */
int hpf_nest_threads(const hpf_nest *nest);

/* After the loop. Frees the buffers of the last plan found, if they are too large to keep on a guess. */
void hpf_plans_trim(void);
/* Frees them in any case. */
void hpf_plans_release(void);

void hpf_plans_unload(hpf_module library);

/* copies.c. What a view reads in place of its array: the old values of a forall, and transposed tiles. */

/* One thread's copy of one view. All zeros is a copy without memory. */
typedef struct {
    hpf_buffer memory;
    hpf_frame frame;
    /* A rolling copy. Rows are values of the first subscript. `frame` has room for `room` of them from
     * `first_row` on, and holds those before `held_end`. Rows from `tail_begin` on, which the next thread may
     * store, wait in `tail`. */
    hpf_range rows, values[HPF_MAX_RANK]; /* all that the thread reads; values[0] is scratch */
    hpf_index room, first_row, held_end, tail_begin;
    hpf_frame tail;
} hpf_stage;

/* The values that each subscript takes in the box, as far as the array has them. */
void hpf_use_values(const hpf_use *use, const hpf_range box[], hpf_range values[]);

/* HPF_WHOLE_COPY, in the use's buffer: one thread lays it out, which gives its size, and all fill it. */
size_t hpf_whole_copy_lay_out(const hpf_use *use, hpf_frame *frame);
void hpf_whole_copy_fill(const hpf_use *use, int thread, int threads);

/* HPF_ROLLING_COPY. Saves the rows of the thread's block that other threads may store. */
void hpf_stage_start(hpf_stage *stage, const hpf_use *use, const hpf_block *block);

/* The frame in which a tile, whose trips lie in the box, reads the use. Copies what that takes. */
const hpf_frame *hpf_stage_frame(hpf_stage *stage, const hpf_use *use, const hpf_range box[]);

#endif
