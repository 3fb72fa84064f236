/* What an inspector found, and how it is kept and used.
 *
 *     binding.c    lookups and inputs -> arrays; which lookups share a halo
 *     cache.c      the inspections of each site; which of them still holds
 *     snapshots.c  copies of what an inspector read
 *     state.c      addresses -> slots, while the inspector runs
 *     named.c      addresses -> sets of elements, for windows
 *     window.c     those sets -> a window for each group, if they are dense enough
 *     halo.c       the threads' slots -> one halo for each group
 *     requests.c   the schedule of the messages between a halo and its owners
 *     inspect.c    the steps of one run of a nest */
#ifndef HPF_INSPECT_INSPECTION_H
#define HPF_INSPECT_INSPECTION_H

#include "array/share.h"
#include "base/hash.h"
#include "loop/plan.h"

/* What a lookup points to in one run of its nest. */
typedef struct {
    hpf_array *array; /* NULL for plain memory */
    int group;        /* the first lookup with the same halo */
    int flags;        /* of the whole group. HPF_OLD stays only if the nest writes the array. */
} hpf_binding;

/* A nest's inspector in one run. */
typedef struct {
    const hpf_nest *nest;
    const hpf_inspector *inspector;
    hpf_binding *bindings; /* for each lookup */
    hpf_array **inputs;    /* for each input: its array, if that has a version */
    /* Inspections with other keys are of no use to this run. The common key is the same on all processes. */
    hpf_buffer common_key, own_key;
    bool suits_windows; /* the direct executor can run, if the elements lie close together */
    double effort;      /* the nanoseconds that an inspection is expected to take */
    bool may_differ;    /* processes may come to different results about the own key, or about plain memory */
} hpf_subject;

/* An element that a thread reaches through the halo. */
typedef struct {
    size_t index;    /* counts units from the start of the array */
    size_t position; /* in its owner's share */
    int owner;
    int slot; /* once the halo is laid out */
} hpf_ghost;

/* Ghost k has the slot ~k until the halo is laid out. */
typedef struct {
    HPF_VECTOR(hpf_ghost);
    hpf_hash groups;         /* of neighboring elements: where they start in `numbers`, plus 1 */
    HPF_VECTOR(int) numbers; /* for each element of a group: k + 1, or 0 */
} hpf_ghosts;

/* A set of an array's elements, as a bitmap of which only the pages in use exist. All zeros is empty. */
typedef struct {
    hpf_hash pages;
    struct hpf_named_page *latest;
} hpf_named;

/* One thread's copy of an input. For a mapped array, addresses are positions in the process's share. */
typedef struct {
    hpf_ranges stretches; /* of addresses */
    hpf_buffer bytes;
} hpf_snapshot;

typedef struct {
    hpf_indirection shared; /* first, so that a pointer to it leads here */
    const hpf_subject *subject;
    int thread;
    bool keeps_slots;        /* or else it only names elements */
    bool failed;             /* some element cannot have a place */
    size_t scattered_bytes;  /* loaded from inputs without a root */
    hpf_ghosts *ghosts;      /* for each group */
    hpf_named *named;        /* for each group */
    hpf_snapshot *snapshots; /* for each input */
} hpf_inspector_state;

/* What a process wants from one owner: stretches of its share, which lie one after another in the halo. Those
 * after an empty one may repeat earlier ones. */
typedef struct {
    size_t begin, size; /* in the halo */
    hpf_ranges stretches;
    hpf_ranges places; /* in a window, where they keep their distances instead */
} hpf_request_list;

enum { HPF_SECTION_WINDOW, HPF_HALO_WINDOW };

/* The elements of one group that are not used in place. */
typedef struct {
    hpf_schedule schedule;
    char *bases[2]; /* of its windows, in this run */
    char *cells;    /* NULL if they lie in the shadows */
    size_t size;
    size_t start;             /* of a window: the offset in the array of its first byte */
    hpf_index *thread_starts; /* instead, if each thread has a window of its own in the cells */
    bool is_window;
    hpf_stamp held; /* whose values it has */
} hpf_halo;

/* What is known about an input. */
typedef struct {
    hpf_stamp stamp; /* zeros for plain memory */
    bool has_snapshot;
} hpf_input_state;

typedef struct hpf_inspection {
    LIST_ENTRY(hpf_inspection) by_use; /* of any site, the most recently used first */
    const hpf_loop_site *site;
    hpf_buffer common_key, own_key;
    int lookup_count, input_count, trace_count;
    hpf_inspector_state **states; /* for each thread */
    hpf_halo *halos;              /* for each group */
    hpf_input_state *seen;        /* for each input */
    /* These are the same on all processes. */
    bool failed, reused;
    bool is_direct; /* all lookups have windows, or are to get them */
    /* Its windows are whole arrays, so it needs no inspector and always holds. It serves a site whose indices
     * keep changing, until it has cost so many times as much as one more inspection. */
    bool is_whole;
    double spent, patience;
    bool expires;  /* its inputs are not followed, so it never holds again */
    size_t weight; /* about the most bytes that it takes on any process */
    double effort; /* and about the most nanoseconds that its lookups add to an executor */
} hpf_inspection;

static inline bool hpf_leads_group(const hpf_subject *subject, int lookup) {
    return subject->bindings[lookup].array && subject->bindings[lookup].group == lookup;
}

static inline bool hpf_has_slots(int flags) { return !(flags & (HPF_RANGES | HPF_REPLICATED)); }

static inline bool hpf_has_window(const hpf_inspection *inspection, int flags) {
    return inspection->is_direct ? !(flags & HPF_REPLICATED)
                                 : (flags & (HPF_RANGES | HPF_ABSORBED)) == HPF_RANGES;
}

/* Threads that accumulate in ranges each do so in cells of their own, also for their process's elements. */
static inline bool hpf_has_window_per_thread(int flags) {
    return flags & HPF_ACCUMULATES && flags & HPF_RANGES && (!HPF_PROCESSES || hpf_thread_count() > 1);
}

/* With processes off, the one process owns all. */
static inline hpf_stretch hpf_locate_in_processes(const hpf_array *array, size_t offset) {
    return HPF_PROCESSES ? hpf_share_locate(array, offset)
                         : (hpf_stretch){0, offset, offset, array->size - offset};
}

static inline hpf_index hpf_row_bytes(const hpf_array *array) {
    return hpf_layout_stride(array->layout, 0) * (hpf_index)array->element;
}

static inline bool hpf_extent_is_empty(hpf_extent extent) { return extent.hpf_least > extent.hpf_greatest; }

/* binding.c. Returns whether the executor can run with this plan; that is the same on all processes. */
bool hpf_subject_bind(hpf_subject *subject, const hpf_nest *nest, const hpf_plan *plan,
                      const hpf_target targets[]);
/* The same for a probe of <hpf/collision.h>, which has one level and no lookups. Returns whether changes of
 * its inputs can be followed. */
bool hpf_subject_bind_probe(hpf_subject *subject, const hpf_nest *nest);

/* cache.c. Each thread judges its part of the site's inspections, whose weight tells how long that takes. */
size_t hpf_inspections_weight(const hpf_subject *subject);
void hpf_inspections_judge(const hpf_subject *subject, int thread);
/* Collective, after all threads have. Returns an inspection that holds, or a new one. */
hpf_inspection *hpf_inspections_choose(const hpf_subject *subject, bool *is_new);

/* For an inspection whose elements lie too far apart: forgets them, so that the inspector can run again. */
void hpf_inspection_restart_with_slots(hpf_inspection *inspection, const hpf_subject *subject);

/* snapshots.c. Each thread does its part, after its inspector has run. */
void hpf_snapshots_take(hpf_inspection *inspection, const hpf_subject *subject, int thread);
bool hpf_snapshots_hold(const hpf_inspection *inspection, const hpf_subject *subject, int thread);

/* state.c */
hpf_inspector_state *hpf_inspector_state_create(const hpf_subject *subject, int thread, bool keeps_slots);
void hpf_inspector_state_forget_slots(hpf_inspector_state *state, const hpf_inspection *inspection);
void hpf_inspector_state_destroy(hpf_inspector_state *state, const hpf_inspection *inspection);
/* The number of the ghost with this one's index, which is added if it is new. */
size_t hpf_ghosts_add(hpf_ghosts *ghosts, hpf_ghost ghost);
void hpf_ghosts_clear(hpf_ghosts *ghosts);

/* named.c. Ranges are of elements. */
void hpf_named_add(hpf_named *set, hpf_range range);
/* Appends its ranges, in rising order. */
void hpf_named_list(const hpf_named *set, hpf_ranges *to);
void hpf_named_clear(hpf_named *set);

/* window.c. The bytes that this process owns, of an array in blocks of whole rows. */
hpf_range hpf_owned_bytes(const hpf_array *array);
/* The nanoseconds that whole arrays as windows add to each run, or a negative number if they cannot be had.
 */
double hpf_whole_windows_effort(const hpf_subject *subject);
/* Collective. Lays out the windows and makes their schedules, or returns false if they would take too much
 * memory. Adds to the inspection's effort. */
bool hpf_windows_create(hpf_inspection *inspection, const hpf_subject *subject);
/* Local. Widens the shadows for a window that lies in them. */
void hpf_window_make_room(const hpf_halo *halo, hpf_array *array);

/* halo.c. Collective. Lays out the halos and makes their schedules, unless the inspection fails. Returns
 * false if it needs slots first. */
bool hpf_halos_create(hpf_inspection *inspection, const hpf_subject *subject);
/* Local. Gives the thread's traces their final slots. */
void hpf_halos_renumber(const hpf_inspection *inspection, const hpf_subject *subject, int thread);
char *hpf_halo_cells(const hpf_halo *halo, const hpf_array *array);
void hpf_halo_destroy(hpf_halo *halo);

/* requests.c */
void hpf_request_list_add(hpf_request_list *list, size_t position, size_t size);
/* The same for a stretch that goes to this place in a window. */
void hpf_request_list_place(hpf_request_list *list, size_t position, size_t size, hpf_index place);
void hpf_request_list_divide(hpf_request_list *list);
/* Collective. Takes a list for each process, and frees their stretches. No piece has an element twice. */
void hpf_requests_schedule(hpf_schedule *schedule, const hpf_array *array, hpf_request_list lists[]);

#endif
