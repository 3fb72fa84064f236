/* What an inspector found, and how it is kept and used.
 *
 *     binding.c    lookups and inputs -> arrays; which lookups share a halo
 *     cache.c      the inspections of each site; which of them still holds
 *     snapshots.c  copies of what an inspector read
 *     state.c      addresses -> slots, while the inspector runs
 *     halo.c       the threads' slots -> one halo for each group
 *     requests.c   the schedule of the messages between a halo and its owners
 *     inspect.c    the steps of one run of a nest */
#ifndef HPF_INSPECT_INSPECTION_H
#define HPF_INSPECT_INSPECTION_H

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
    bool is_all_local; /* one process, and no lookup needs a slot for what it owns: nothing is left to inspect
                        */
    bool may_differ;   /* processes may come to different results about the own key, or about plain memory */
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

/* One thread's copy of an input. For a mapped array, addresses are positions in the process's share. */
typedef struct {
    hpf_ranges stretches; /* of addresses */
    hpf_buffer bytes;
} hpf_snapshot;

typedef struct {
    hpf_indirection shared; /* first, so that a pointer to it leads here */
    const hpf_subject *subject;
    int thread;
    bool failed;             /* some element cannot have a slot */
    size_t scattered_bytes;  /* loaded from inputs without a root */
    hpf_ghosts *ghosts;      /* for each group */
    hpf_snapshot *snapshots; /* for each input */
} hpf_inspector_state;

/* What a process wants from one owner: stretches of its share, which lie one after another in the halo. Those
 * after an empty one may repeat earlier ones. */
typedef struct {
    size_t begin, size; /* in the halo */
    hpf_ranges stretches;
} hpf_request_list;

enum { HPF_SECTION_WINDOW, HPF_HALO_WINDOW };

/* The elements of one group that are not used in place. */
typedef struct {
    hpf_schedule schedule;
    char *bases[2]; /* of its windows, in this run */
    char *cells;    /* NULL if they lie in the shadows */
    size_t size;
    size_t start;   /* HPF_INTERVAL: the offset in the array of the first */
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
    bool expires;  /* its inputs are not followed, so it never holds again */
    size_t weight; /* about the most bytes that it takes on any process */
    double effort; /* and about the most nanoseconds that its lookups add to an executor */
} hpf_inspection;

static inline bool hpf_leads_group(const hpf_subject *subject, int lookup) {
    return subject->bindings[lookup].array && subject->bindings[lookup].group == lookup;
}

/* Such a lookup has a trace of its own, for the elements outside its port's stretch, which never changes. The
 * executor gets that stretch in subscripts instead of addresses. */
static inline bool hpf_tests_subscript(const hpf_lookup *lookup) { return lookup->hpf_column < 0; }

static inline bool hpf_has_slots(int flags) { return !(flags & (HPF_INTERVAL | HPF_REPLICATED)); }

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

/* snapshots.c. Each thread does its part, after its inspector has run. */
void hpf_snapshots_take(hpf_inspection *inspection, const hpf_subject *subject, int thread);
bool hpf_snapshots_hold(const hpf_inspection *inspection, const hpf_subject *subject, int thread);

/* state.c */
hpf_inspector_state *hpf_inspector_state_create(const hpf_subject *subject, int thread);
/* Sets the stretch of addresses that is known to lie in place before any is looked up. */
void hpf_port_start(hpf_port *port, const hpf_lookup *lookup, const hpf_array *array);
void hpf_inspector_state_forget_slots(hpf_inspector_state *state, const hpf_inspection *inspection);
void hpf_inspector_state_destroy(hpf_inspector_state *state, const hpf_inspection *inspection);
/* The number of the ghost with this one's index, which is added if it is new. */
size_t hpf_ghosts_add(hpf_ghosts *ghosts, hpf_ghost ghost);
void hpf_ghosts_clear(hpf_ghosts *ghosts);

/* halo.c. The bytes of an array of rank 1 that this process owns. */
hpf_range hpf_owned_bytes(const hpf_array *array);
/* Collective. Lays out the halos and makes their schedules, unless the inspection fails. */
void hpf_halos_create(hpf_inspection *inspection, const hpf_subject *subject);
/* Local. Gives the thread's traces their final slots. */
void hpf_halos_renumber(const hpf_inspection *inspection, const hpf_subject *subject, int thread);
/* Local. Widens the shadows for a halo that lies in them. */
void hpf_halo_make_room(const hpf_halo *halo, hpf_array *array);
char *hpf_halo_cells(const hpf_halo *halo, const hpf_array *array);
void hpf_halo_destroy(hpf_halo *halo);

/* requests.c */
void hpf_request_list_add(hpf_request_list *list, size_t position, size_t size);
void hpf_request_list_divide(hpf_request_list *list);
/* Collective. Takes a list for each process, and frees their stretches. No piece has an element twice. */
void hpf_requests_schedule(hpf_schedule *schedule, const hpf_array *array, hpf_request_list lists[]);

#endif
