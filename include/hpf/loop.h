/* Running a parallel loop nest. Generated code describes the nest, and the runtime hands each thread tiles:
 *
 *     HPF_NEST(file, line, 2);
 *     if (HPF_LEVEL(0, ...) && HPF_LEVEL(1, ...)) {
 *         HPF_DESCRIBE(<views, homes and roots>);
 *         hpf_loop *loop = hpf_loop_begin(&hpf_described);
 *         #pragma omp parallel num_threads(hpf_loop_threads(loop))      (threads on)
 *         {
 *             while ((hpf_now = hpf_loop_next(loop)))
 *                 if (hpf_now->hpf_counted) <loops over views> else <loops over accessors>
 *             <fill hpf_loop_partial(loop)>
 *         }
 *         while (hpf_loop_merge(loop, &into, &from)) <into = into op from>
 *         while ((n = hpf_loop_scatter(loop, root, &into, &from))) <n elements: into = into op from>
 *         hpf_loop_end(loop);
 *     }
 */
#ifndef HPF_LOOP_H
#define HPF_LOOP_H

#include "inspect.h"
#include "reduction.h"

/* One loop of the nest: the index takes the values hpf_first + k * hpf_step for k in [0, hpf_trips). */
typedef struct {
    hpf_index hpf_first, hpf_step, hpf_trips;
    hpf_index hpf_flags;
} hpf_level;

enum {
    HPF_LESS,
    HPF_LESS_EQUAL,
    HPF_GREATER,
    HPF_GREATER_EQUAL,
    HPF_NOT_EQUAL,
    HPF_RELATION = 7, /* the bits that hold one of the above */
    /* The code takes a tile's step to be the level's. Where ownership gives another, tiles have one trip. */
    HPF_DENSE = 8,
    /* The real bounds depend on outer indices. The level is their hull, with a step of 1 or -1. */
    HPF_HULL = 16,
    /* The counted body runs this level inside all later ones. */
    HPF_INNERMOST = 32,
    /* Level 0: nothing depends on who runs an iteration. With processes off, threads may ignore the home, and
     * with processes on, the nest's arrays may be remapped. */
    HPF_MOVABLE = 64,
    /* The index and the bound are compared as unsigned numbers. */
    HPF_UNSIGNED = 128,
    /* Level 0: the work of an iteration rises or falls with the index, and any thread of a process may run
     * it. Also among the effects of HPF_FORK. */
    HPF_UNEVEN = 256
};

/* Local. Counts the trips of `for (i = first; i RELATION bound; i += step)` and returns whether there are
 * any. Stops the run if the loop would not end. */
int hpf_level_set(hpf_level *hpf_result, hpf_index hpf_first, hpf_index hpf_bound, hpf_index hpf_step,
                  int hpf_flags, const hpf_site *hpf_at);

/* One subscript of a view. With i the index of level hpf_level (no such term if that is -1), its value is
 * one of f(hpf_scale * i + c) for c in [hpf_low, hpf_high], plus one reference's offset. f is the identity,
 * or C's division by hpf_divisor, or C's remainder by hpf_modulus. */
typedef struct {
    /* Elements between consecutive values of this subscript in the whole array. The runtime matches
     * subscripts with dimensions by it, so a view may be a row of an array, or flat. 0: by position. */
    hpf_index hpf_stride;
    hpf_index hpf_flags;
    hpf_index hpf_level, hpf_scale, hpf_low, hpf_high;
    hpf_index hpf_divisor, hpf_modulus;
    /* HPF_SELECT: for i outside [hpf_from, hpf_to] the value is hpf_else_scale * i + hpf_else_offset. */
    hpf_index hpf_from, hpf_to, hpf_else_scale, hpf_else_offset;
} hpf_subscript;

enum {
    HPF_ANY = 1,    /* may be any index of its dimension */
    HPF_DIVIDE = 2, /* f divides */
    HPF_MODULO = 4, /* f takes the remainder */
    HPF_SELECT = 8, /* hpf_low equals hpf_high */
    /* The counted body adds (the level's trip within the tile) * stride, or nothing for level -1, in place
     * of (the subscript's value) * stride. Then hpf_low equals hpf_high, there is no division, and all
     * references have offset 0 here. */
    HPF_BY_TRIP = 16,
    HPF_UNIT = 32, /* the counted body takes the stride to be 1; last subscript only */
    /* The counted body, or a function that it calls, takes the stride to be hpf_stride. So the window holds
     * the later dimensions whole. */
    HPF_AS_DECLARED = 64
};

/* The stride of a subscript that names `hpf_item`. */
#define HPF_STRIDE(hpf_item, hpf_element) ((hpf_index)(sizeof(hpf_item) / sizeof(hpf_element)))

/* The references to one array that differ by constants, and so share a base pointer. */
typedef struct {
    const volatile void
        *hpf_root; /* the element whose subscripts are all 0: mapped, plain, or null if unused */
    hpf_bytes hpf_element;
    int hpf_flags;
    int hpf_rank;
    const hpf_subscript *hpf_subscripts;
    int hpf_references;           /* at least 1 */
    const hpf_index *hpf_offsets; /* [hpf_references][hpf_rank], static; null if all are 0 */
} hpf_view;

enum {
    HPF_READS = 1,
    HPF_WRITES = 2, /* with neither flag, the view is only there to be the home */
    /* Some reference is conditional, so values outside the array are not accessed. Without this flag, an
     * exact subscript that leaves its dimension (a[0][k] for a[1][0]) takes the general body. */
    HPF_GUARDED = 4,
    /* The subscripts were split from one flat subscript, so a later one may leave its dimension and name an
     * element of another row. Iterations where it could take the general body. */
    HPF_FLAT = 8,
    /* Some reference may follow a store of the same iteration through another view or an accessor. */
    HPF_AFTER_STORE = 16,
    /* Must read the values from before the loop, although another view may write them (forall). */
    HPF_OLD = 32,
    /* The root is a plain table of row pointers, which subscript 0 indexes; with HPF_DEPTH(n), the first n
     * subscripts index tables. Their hpf_stride is not set. */
    HPF_TABLE = 64,
    /* Every iteration stores the whole element, through the one reference, and nothing reads it. */
    HPF_OVERWRITES = 128,
    /* One more subscript follows the last. The view is used only where the index of its level, or 0 for level
     * -1, lies in [hpf_low, hpf_high]. */
    HPF_LIMITED = 1024
};

#define HPF_DEPTH(hpf_tables) (((hpf_tables) - 1) << 12)
#define HPF_DEPTH_IN(hpf_flags) ((hpf_flags) & HPF_TABLE ? ((hpf_flags) >> 12) + 1 : 0)

/* A pointer through which the body stores outside views, or whose view may turn out to be plain memory. */
typedef struct {
    const volatile void *hpf_pointer;
    int hpf_flags;
    /* HPF_SCATTER: the size and the identity of an element. */
    hpf_bytes hpf_element;
    const void *hpf_identity;
} hpf_root;

enum {
    /* Stores through it do not say HPF_ROOT. With processes on, if it is plain memory, every process runs
     * the whole nest in step, with a warning. With HPF_TABLE: if its first row is. */
    HPF_OPAQUE = 1,
    HPF_SCATTER = 2 /* a reduction variable, updated through hpf_accumulator */
};

/* Static, one for each nest; the runtime keeps its plans here. */
typedef struct {
    hpf_site hpf_at;
    void *hpf_plans;
} hpf_loop_site;

typedef struct {
    hpf_loop_site *hpf_site;
    int hpf_flags;
    int hpf_depth; /* 1 to HPF_MAX_RANK independent loops; none is empty */
    const hpf_level *hpf_levels;
    int hpf_view_count;
    const hpf_view *hpf_views;
    /* The first of these views that is mapped, and not just replicated, is the home: an iteration runs
     * on the owner of its first reference. If there is none, level 0 is divided in blocks. */
    int hpf_home_count;
    const int *hpf_homes;
    int hpf_root_count;
    const hpf_root *hpf_roots;
    hpf_bytes hpf_partial_size;          /* of one thread's reductions and last values */
    const hpf_inspector *hpf_inspection; /* HPF_INSPECTED */
} hpf_nest;

enum {
    /* The counted body reaches elements through the tile's views. Otherwise (processes off) it uses the
     * program's own references, and the nest's views only choose the home. */
    HPF_USES_VIEWS = 1,
    HPF_GENERAL_ONLY = 2,    /* tiles are not counted, and depend on nothing but the levels and the home */
    HPF_OUTER_ONLY = 4,      /* as above, and inner levels are not independent after all: they stay whole */
    HPF_IRREGULAR_READS = 8, /* the counted body, or a function it calls, also reads through accessors */
    HPF_IRREGULAR_WRITES = 16,
    /* The general body defers its stores, so it must run for all iterations or for none. */
    HPF_DEFERS = 32,
    HPF_INSPECTED = 64, /* the counted body is an inspector and an executor */
    /* Only the main thread takes tiles, which are those of its process. It divides them itself; see
       threads.h. */
    HPF_WHOLE_TILES = 128
};

#define HPF_NEST(hpf_file, hpf_line, hpf_count)                                                              \
    static hpf_loop_site hpf_here = {{hpf_file, hpf_line}, 0};                                               \
    hpf_level hpf_levels[hpf_count];                                                                         \
    const hpf_tile *hpf_now __attribute__((__unused__))
#define HPF_LEVEL(hpf_k, ...) hpf_level_set(&hpf_levels[hpf_k], __VA_ARGS__, &hpf_here.hpf_at)
/* The value that the loop leaves in its index. */
#define HPF_AFTER_LEVEL(hpf_k)                                                                               \
    (hpf_levels[hpf_k].hpf_first + hpf_levels[hpf_k].hpf_trips * hpf_levels[hpf_k].hpf_step)
#define HPF_DESCRIBE(...)                                                                                    \
    const hpf_nest hpf_described = {.hpf_site = &hpf_here,                                                   \
                                    .hpf_depth = (int)(sizeof hpf_levels / sizeof *hpf_levels),              \
                                    .hpf_levels = hpf_levels,                                                \
                                    __VA_ARGS__}

/* Declares a long table of views or needs, in which entry k is `hpf_patterns[hpf_kinds[k]]` with the root
 * `hpf_roots[k]`, unless that is null. A compiler takes quadratic time over a long run of stores. */
void hpf_table_expand(void *hpf_table, hpf_bytes hpf_each, const void *hpf_patterns, const int *hpf_kinds,
                      const volatile void *const *hpf_roots, int hpf_count);
#define HPF_EXPAND(hpf_type, hpf_name, hpf_count)                                                            \
    hpf_type hpf_name[hpf_count];                                                                            \
    hpf_table_expand(hpf_name, sizeof *hpf_name, hpf_name##_patterns, hpf_name##_kinds, hpf_name##_roots,    \
                     hpf_count)

typedef struct {
    void *hpf_base;
    hpf_index hpf_strides[HPF_MAX_RANK]; /* in elements, for each subscript */
} hpf_window;

/* Iterations for one thread: at each level, hpf_first + t * hpf_step for t in [0, hpf_trips). Steps have the
 * sign of the level's, and no level spans more than 2^30 values unless it has one trip. Tiles come in any
 * order, but in the same order in every run. */
typedef struct {
    hpf_index hpf_first[HPF_MAX_RANK], hpf_step[HPF_MAX_RANK], hpf_trips[HPF_MAX_RANK];
    int hpf_counted;
    const hpf_window *hpf_windows; /* one for each view, if counted */
    hpf_indirection *hpf_way;      /* HPF_INSPECTED, if counted */
} hpf_tile;

/* Of the tile `hpf_now`: the iterations of level k, and the window of view v. */
#define HPF_FIRST(hpf_k) (hpf_now->hpf_first[hpf_k])
#define HPF_STEP(hpf_k) (hpf_now->hpf_step[hpf_k])
#define HPF_TRIPS(hpf_k) (hpf_now->hpf_trips[hpf_k])
#define HPF_END(hpf_k, hpf_by) (HPF_FIRST(hpf_k) + HPF_TRIPS(hpf_k) * (hpf_by))
#define HPF_VIEW(hpf_v) (hpf_now->hpf_windows[hpf_v].hpf_base)
#define HPF_VIEW_STRIDE(hpf_v, hpf_k) (hpf_now->hpf_windows[hpf_v].hpf_strides[hpf_k])
#define HPF_AT_MOST(hpf_most, ...) ((__VA_ARGS__) < (hpf_most) ? (__VA_ARGS__) : (hpf_most))

/* The trips of a loop whose last index may lie so far beyond its first. */
HPF_INLINE hpf_index hpf_count_trips(hpf_index hpf_distance, hpf_index hpf_step) {
    return hpf_distance < 0 ? 0
                            : hpf_distance / (hpf_step > 0 ? hpf_step : 1) + (hpf_distance < HPF_INDEX_MAX);
}

typedef struct hpf_loop hpf_loop;

/* Collective; borrows the nest until hpf_loop_end. A thread that is alone gets all iterations, for the
 * general body. */
hpf_loop *hpf_loop_begin(const hpf_nest *hpf_description);
int hpf_loop_threads(const hpf_loop *hpf_running);

/* Every thread calls this until it returns null. */
const hpf_tile *hpf_loop_next(hpf_loop *hpf_running);

/* This thread's hpf_partial_size bytes, aligned to 64 and not initialized. */
void *hpf_loop_partial(hpf_loop *hpf_running);

/* Collective. Yields pairs of partial results to combine, threads first and then processes, in a fixed tree.
 * When it returns 0, *hpf_into is the result, with the same bits on every process. */
int hpf_loop_merge(hpf_loop *hpf_running, void **hpf_into, void **hpf_from);

/* A thread's partial results for hpf_size bytes of an HPF_SCATTER root, from the address hpf_begin, lie
 * hpf_shift bytes from their elements. That holds until the nest ends. */
typedef struct {
    hpf_bytes hpf_begin, hpf_size, hpf_shift;
} hpf_dense;

/* This thread's partial result for the element at `hpf_address`. Also tells which results are now dense. */
void *hpf_accumulator(int hpf_root_number, const volatile void *hpf_address, hpf_dense *hpf_known);

/* Tries to make the results dense for the elements whose offsets in bytes run from `hpf_first` to `hpf_last`.
 * An iteration makes about `hpf_width` updates. */
int hpf_dense_open(int hpf_root_number, hpf_index hpf_first, hpf_index hpf_last, hpf_index hpf_width,
                   hpf_dense *hpf_known);

#define HPF_DENSE_OPEN(hpf_number, ...)                                                                      \
    __extension__({                                                                                          \
        hpf_dense hpf_grown;                                                                                 \
        const int hpf_opened = hpf_dense_open(hpf_number, __VA_ARGS__, &hpf_grown);                          \
        hpf_dense##hpf_number = hpf_grown;                                                                   \
        hpf_opened;                                                                                          \
    })

/* The lvalue for an element's partial result. The thread has an hpf_dense for each root, whose address is
 * never taken, so that it stays in registers. */
#define HPF_ACCUMULATOR(hpf_number, ...)                                                                     \
    (*__extension__({                                                                                        \
        __auto_type hpf_cell = &(__VA_ARGS__);                                                               \
        if (__builtin_expect((hpf_bytes)hpf_cell - hpf_dense##hpf_number.hpf_begin <                         \
                                 hpf_dense##hpf_number.hpf_size,                                             \
                             1)) {                                                                           \
            hpf_cell = (__typeof__(hpf_cell))((hpf_bytes)hpf_cell + hpf_dense##hpf_number.hpf_shift);        \
        } else {                                                                                             \
            hpf_dense hpf_grown;                                                                             \
            hpf_cell = (__typeof__(hpf_cell))hpf_accumulator(hpf_number, hpf_cell, &hpf_grown);              \
            hpf_dense##hpf_number = hpf_grown;                                                               \
        }                                                                                                    \
        hpf_cell;                                                                                            \
    }))

/* The same for an element that hpf_dense_open has covered, in a form that vectorizes. */
#define HPF_DENSE_CELL(hpf_number, ...)                                                                      \
    (*(__typeof__(&(__VA_ARGS__)))((hpf_bytes)(&(__VA_ARGS__)) + hpf_dense##hpf_number.hpf_shift))

/* For a `new` variable that is too large for the stack: a copy of the original, or zeros if that is null.
 * hpf_free gives it back. */
void *hpf_scratch_create(hpf_bytes hpf_size, const volatile void *hpf_original);

/* Whether the tile ends with the nest's last iteration. */
HPF_INLINE int hpf_tile_is_last(const hpf_tile *hpf_one, const hpf_level *hpf_all, int hpf_depth) {
    int hpf_k = 0;
    while (hpf_k < hpf_depth &&
           hpf_one->hpf_first[hpf_k] + (hpf_one->hpf_trips[hpf_k] - 1) * hpf_one->hpf_step[hpf_k] ==
               hpf_all[hpf_k].hpf_first + (hpf_all[hpf_k].hpf_trips - 1) * hpf_all[hpf_k].hpf_step)
        hpf_k++;
    return hpf_k == hpf_depth;
}

/* Collective, root by root. Yields stretches of partial results and the elements to combine them into, in a
 * fixed order; returns their length, or 0 at the end. Elements that were not updated may be among them, with
 * the identity as their result. */
hpf_index hpf_loop_scatter(hpf_loop *hpf_running, int hpf_root_number, void **hpf_into, void **hpf_from);

/* Collective. */
void hpf_loop_end(hpf_loop *hpf_running);

/* A parallel region may also span a sequential loop. Then all its threads make the calls above, for nests
 * without opaque roots, scatters or arrays to merge, and all get the merged result. hpf_team_begin gives the
 * number of threads to start, and hpf_team_leave is true in one of them. */
int hpf_team_begin(void);
void hpf_team_enter(int hpf_threads);
int hpf_team_leave(int hpf_threads);

/* The trips t = hpf_begin, hpf_begin + hpf_stride, ... below hpf_end. */
typedef struct {
    hpf_index hpf_begin, hpf_end, hpf_stride;
} hpf_span;

/* Local. The trips of an HPF_HULL level of the tile that the real loop takes. */
hpf_span hpf_clip(const hpf_tile *hpf_within, int hpf_number, hpf_index hpf_first, hpf_index hpf_bound,
                  hpf_index hpf_step, int hpf_relation, const hpf_site *hpf_at);

#define HPF_CLIP(hpf_k, hpf_from, hpf_bound, ...)                                                            \
    hpf_clip(hpf_now, hpf_k, (hpf_index)(hpf_from), (hpf_index)(hpf_bound), __VA_ARGS__, &hpf_here.hpf_at)

/* When an iteration last assigned something: hpf_one[0] says whether any has, and the indices of the levels
 * follow, changed to rise with the trips. Returns whether the first comes later in the sequential loop. */
HPF_INLINE int hpf_is_later(const hpf_index *hpf_one, const hpf_index *hpf_other, int hpf_depth) {
    int hpf_k = 0;
    while (hpf_k < hpf_depth && hpf_one[0] && hpf_one[hpf_k] == hpf_other[hpf_k])
        hpf_k++;
    return hpf_one[hpf_k] > hpf_other[hpf_k];
}

#endif
