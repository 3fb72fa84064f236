/* Random nests over randomly mapped arrays, run as generated code would run them, against plain copies. */
// LAYOUTS: serial openmp:3 mpi:2 mpi:6 hybrid:2x2
#include "random_nests.h"
#include "sections.h"
#include <stdlib.h>
#include <string.h>

static array_shape shapes[ARRAYS];
static long *arrays[ARRAYS], twins[ARRAYS][MOST_ELEMENTS], before[ARRAYS][MOST_ELEMENTS];
static bool is_plain[ARRAYS];
static nest_model n;

/* To keep the nest independent, an element belongs to the first iteration that would store it. */
static hpf_index storer[ARRAYS][MOST_ELEMENTS];
static int storing_view[ARRAYS][MOST_ELEMENTS];

static bool is_forall(void) { return n.nest.hpf_flags & HPF_DEFERS; }

static bool may_touch(int v, hpf_index iteration, hpf_index element) {
    int a = n.models[v].array;
    if (element < 0)
        return false;
    if (!is_forall())
        return storer[a][element] < 0 || storer[a][element] == iteration;
    return !(n.views[v].hpf_flags & HPF_WRITES) ||
           (storer[a][element] == iteration && storing_view[a][element] == v);
}

static void claim_elements(void) {
    hpf_index values[RANK];
    memset(storer, -1, sizeof storer);
    for (hpf_index iteration = 0; iteration < n.iterations; iteration++)
        for (int v = 0; v < n.nest.hpf_view_count; v++) {
            hpf_index element = element_named(&n, shapes, v, 0, iteration, values);
            if (n.views[v].hpf_flags & HPF_WRITES && element >= 0 && storer[n.models[v].array][element] < 0) {
                storer[n.models[v].array][element] = iteration;
                storing_view[n.models[v].array][element] = v;
            }
        }
}

static void flag_view(int v, bool after_store) {
    hpf_view *view = &n.views[v];
    hpf_index values[RANK];
    view->hpf_root = arrays[n.models[v].array] + n.models[v].root;
    for (hpf_index iteration = 0; iteration < n.iterations; iteration++)
        for (int r = 0; r < view->hpf_references; r++)
            if (!may_touch(v, iteration, element_named(&n, shapes, v, r, iteration, values)))
                view->hpf_flags |= HPF_GUARDED;
    if (!(view->hpf_flags & (HPF_READS | HPF_GUARDED)))
        view->hpf_flags |= HPF_OVERWRITES;
    if (is_forall() && !(view->hpf_flags & HPF_WRITES))
        view->hpf_flags |= HPF_OLD;
    if (!is_forall() && after_store)
        view->hpf_flags |= HPF_AFTER_STORE;
}

/* Views that only read come first in a forall. Elsewhere the body goes from the last view to the first. */
static void prepare_nest(hpf_root roots[]) {
    pick_nest(&n, shapes);
    n.nest.hpf_flags |= one_in(2) ? HPF_DEFERS : 0;
    claim_elements();
    bool after_store = false;
    for (int v = n.nest.hpf_view_count - 1; v >= 0; v--) {
        flag_view(v, after_store);
        after_store |= n.views[v].hpf_flags & HPF_WRITES;
    }
    for (int a = 0; a < ARRAYS; a++)
        roots[a] = (hpf_root){.hpf_pointer = arrays[a]};
    n.nest.hpf_roots = roots;
    n.nest.hpf_root_count = ARRAYS;
    n.nest.hpf_partial_size = sizeof(unsigned long);
}

/* Where an iteration runs: on the twins if there is no tile. */
typedef struct {
    const hpf_tile *tile;
    hpf_index trips[RANK];
} place;

static long *counted_address(const place *at, int v, const hpf_index values[]) {
    const hpf_window *window = &at->tile->hpf_windows[v];
    uintptr_t address = (uintptr_t)window->hpf_base;
    for (int k = 0; k < n.views[v].hpf_rank; k++) {
        const hpf_subscript *s = &n.models[v].subscripts[k];
        hpf_index term = !(s->hpf_flags & HPF_BY_TRIP) ? values[k]
                         : s->hpf_level < 0            ? 0
                                                       : at->trips[s->hpf_level];
        address += (uintptr_t)(term * (s->hpf_flags & HPF_UNIT ? 1 : window->hpf_strides[k])) * sizeof(long);
    }
    return (long *)address;
}

static unsigned long touch(const place *at, int v, hpf_index element, const hpf_index values[],
                           unsigned long hash) {
    int a = n.models[v].array, flags = n.views[v].hpf_flags;
    bool general = at->tile && !at->tile->hpf_counted;
    long *address = !at->tile ? &twins[a][element]
                    : general ? &arrays[a][element]
                              : counted_address(at, v, values);
    if (flags & HPF_READS)
        hash = hash * 31 + (unsigned long)(general                    ? HPF_GET(*address)
                                           : !at->tile && is_forall() ? before[a][element]
                                                                      : *address);
    if (flags & HPF_WRITES && general)
        HPF_SET(HPF_ROOT(a) | (is_forall() ? HPF_DEFERRED : 0), *address, (long)hash);
    else if (flags & HPF_WRITES)
        *address = (long)hash;
    return hash;
}

static unsigned long run_iteration(const place *at, hpf_index iteration) {
    unsigned long hash = (unsigned long)(iteration + 1) * 0x9e3779b97f4a7c15;
    for (int storing = 0; storing <= is_forall(); storing++)
        for (int v = n.nest.hpf_view_count - 1; v >= 0; v--)
            for (int r = 0; r < n.views[v].hpf_references; r++) {
                hpf_index values[RANK], element = element_named(&n, shapes, v, r, iteration, values);
                bool turn = !is_forall() || storing == !!(n.views[v].hpf_flags & HPF_WRITES);
                if (turn && may_touch(v, iteration, element))
                    hash = touch(at, v, element, values, hash);
            }
    return hash;
}

static unsigned long run_tile(place *at, int level, hpf_index indices[]) {
    if (level == n.nest.hpf_depth || level == (int)(sizeof n.levels / sizeof *n.levels))
        return run_iteration(at, iteration_of(&n, indices));
    const hpf_tile *tile = at->tile;
    CHECK(tile->hpf_trips[level] > 0 && (tile->hpf_step[level] > 0) == (n.levels[level].hpf_step > 0));
    CHECK(!(n.levels[level].hpf_flags & HPF_DENSE) || tile->hpf_step[level] == n.levels[level].hpf_step);
    unsigned long sum = 0;
    for (at->trips[level] = 0; at->trips[level] < tile->hpf_trips[level]; at->trips[level]++) {
        indices[level] = tile->hpf_first[level] + at->trips[level] * tile->hpf_step[level];
        sum += run_tile(at, level + 1, indices);
    }
    return sum;
}

static unsigned long run_nest(void) {
    hpf_loop *loop = hpf_loop_begin(&n.nest);
#if HPF_THREADS
#pragma omp parallel num_threads(hpf_loop_threads(loop))
#endif
    {
        unsigned long sum = 0;
        hpf_index indices[RANK];
        for (place at; (at.tile = hpf_loop_next(loop));)
            sum += run_tile(&at, 0, indices);
        *(unsigned long *)hpf_loop_partial(loop) = sum;
    }
    void *into, *from;
    while (hpf_loop_merge(loop, &into, &from))
        *(unsigned long *)into += *(unsigned long *)from;
    unsigned long total = *(unsigned long *)into;
    hpf_loop_end(loop);
    return total;
}

static void check_nest(int trial) {
    unsigned long expected = 0;
    memcpy(before, twins, sizeof before);
    for (hpf_index iteration = 0; iteration < n.iterations; iteration++)
        expected += run_iteration(&(place){0}, iteration);
    bool same = run_nest() == expected;
    for (int a = 0; a < ARRAYS; a++)
        for (hpf_index k = 0; k < shapes[a].size; k++) {
            const long *element = is_plain[a] ? &arrays[a][k] : local_element(hpf_array_find(arrays[a]), k);
            same &= !element || *element == twins[a][k];
        }
    if (!same)
        hpf_fail_alone(NULL, "trial %d differs from the plain loop", trial);
}

/* The first array's formats for most of the others, directly or by an alignment with a template. */
static void create_arrays(void *templates[]) {
    static int tables[ARRAYS][RANK][LONGEST_TABLE];
    hpf_mapping first = {0};
    pick_shapes(shapes);
    for (int a = 0; a < ARRAYS; a++) {
        hpf_mapping how = *DIRECTIVE("a", shapes[a].rank, .hpf_kind = HPF_DISTRIBUTED), whole = how;
        bool alike = a > 0 && !one_in(4), aligned = one_in(5);
        for (int dim = 0; dim < how.hpf_rank; dim++) {
            hpf_index extent = how.hpf_extents[dim] = shapes[a].extents[dim],
                      scale = one_in(2) ? 1 : pick(-2, 2) | 1;
            how.hpf_alignments[dim] = (hpf_alignment){dim, scale, scale < 0 ? extent : pick(0, 2)};
            whole.hpf_extents[dim] = aligned ? 3 * extent + 2 : extent;
            hpf_format format = one_in(2)
                                    ? (hpf_format){.hpf_kind = dim > 0 && one_in(2) ? HPF_WHOLE : HPF_BLOCK}
                                    : pick_format(whole.hpf_extents[dim], tables[a][dim]);
            if (alike && dim < first.hpf_rank &&
                (!hpf_format_has_table(&first.hpf_formats[dim]) ||
                 first.hpf_extents[dim] == whole.hpf_extents[dim]))
                format = first.hpf_formats[dim];
            how.hpf_formats[dim] = whole.hpf_formats[dim] = format;
        }
        first = a == 0 ? whole : first;
        whole.hpf_element = 1;
        how.hpf_target = templates[a] = hpf_declare_template(&whole, &templates[a]);
        how.hpf_target_rank = how.hpf_rank;
        how.hpf_kind = aligned ? HPF_ALIGNED : HPF_DISTRIBUTED;
        size_t size = (size_t)shapes[a].size * sizeof(long);
        is_plain[a] = one_in(8);
        arrays[a] = is_plain[a] ? malloc(size) : hpf_malloc(&how, size);
        for (hpf_index k = 0; k < shapes[a].size; k++)
            twins[a][k] = 1000 * k + a;
        hpf_memcpy(arrays[a], twins[a], size);
    }
}

static void change_an_element(void) {
    int a = (int)pick(0, ARRAYS - 1);
    hpf_index k = pick(0, shapes[a].size - 1);
    HPF_SET(HPF_DIRECT, arrays[a][k], ++twins[a][k]);
}

int main(int argc, char **argv) {
    test_start();
    int trials = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 400;
    for (int trial = 0; trial < trials;) {
        void *templates[ARRAYS];
        create_arrays(templates);
        for (int nests = 0; nests < 4; nests++, trial++) {
            /* A site's references never change, so each nest needs its own. */
            hpf_loop_site site = {{__FILE__, __LINE__}, NULL};
            hpf_root roots[ARRAYS];
            prepare_nest(roots);
            n.nest.hpf_site = &site;
            check_nest(trial);
            check_nest(trial);
            change_an_element();
            check_nest(trial);
        }
        for (int a = ARRAYS - 1; a >= 0; a--) {
            hpf_free(arrays[a]);
            hpf_leave_scope(&templates[a]);
        }
    }
    return 0;
}
