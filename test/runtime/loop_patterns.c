/* Nests written by hand: those that are too large or too peculiar for random ones. */
// LAYOUTS: serial openmp:3 mpi:2 mpi:5 hybrid:2x2
#include "sections.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define AFFINE(stride, level, scale, constant)                                                               \
    {.hpf_stride = stride, .hpf_level = level, .hpf_scale = scale, .hpf_low = constant, .hpf_high = constant}

/* A nest of two levels and two views, whose body is `to = sum of the references of from`. */
typedef struct {
    hpf_loop_site site;
    hpf_level levels[2];
    hpf_view to, from;
    int flags;
} assignment;

static hpf_view view_of(const void *root, int flags, const hpf_subscript subscripts[]) {
    return (hpf_view){root, sizeof(long), flags, 2, subscripts, 1, NULL};
}

static long *element_of(const hpf_view *view, const hpf_window *window, int reference,
                        const hpf_index index[]) {
    hpf_index values[2];
    for (int k = 0; k < 2; k++)
        values[k] = view->hpf_subscripts[k].hpf_scale * index[view->hpf_subscripts[k].hpf_level] +
                    view->hpf_subscripts[k].hpf_low +
                    (view->hpf_offsets ? view->hpf_offsets[2 * reference + k] : 0);
    if (window)
        return (long *)((uintptr_t)window->hpf_base +
                        (uintptr_t)(values[0] * window->hpf_strides[0] + values[1] * window->hpf_strides[1]) *
                            sizeof(long));
    if (view->hpf_flags & HPF_TABLE)
        return &((long *const *)view->hpf_root)[values[0]][values[1]];
    return (long *)view->hpf_root + values[0] * view->hpf_subscripts[0].hpf_stride + values[1];
}

static void assign(const assignment *a, const hpf_tile *tile, const hpf_index index[]) {
    const hpf_window *windows = tile->hpf_counted ? tile->hpf_windows : NULL;
    long sum = 0, *to = element_of(&a->to, windows, 0, index);
    for (int r = 0; r < a->from.hpf_references; r++)
        sum += HPF_GET(*element_of(&a->from, windows ? windows + 1 : NULL, r, index));
    HPF_SET(!windows && a->flags & HPF_DEFERS ? HPF_DEFERRED : HPF_DIRECT, *to, sum);
}

/* Returns how many iterations took the general body. */
static long run(assignment *a, const hpf_root *root) {
    const hpf_view views[] = {a->to, a->from};
    const hpf_nest nest = {
        &a->site, HPF_USES_VIEWS | a->flags,       2, a->levels, 2, views, 1, (int[]){0}, root != NULL,
        root,     .hpf_partial_size = sizeof(long)};
    errno = EDOM;
    hpf_loop *loop = hpf_loop_begin(&nest);
#if HPF_THREADS
#pragma omp parallel num_threads(hpf_loop_threads(loop))
#endif
    {
        long general = 0;
        for (const hpf_tile *tile; (tile = hpf_loop_next(loop));) {
            for (hpf_index s = 0; s < tile->hpf_trips[0]; s++)
                for (hpf_index t = 0; t < tile->hpf_trips[1]; t++)
                    assign(a, tile,
                           (hpf_index[]){tile->hpf_first[0] + s * tile->hpf_step[0],
                                         tile->hpf_first[1] + t * tile->hpf_step[1]});
            general += tile->hpf_counted ? 0 : tile->hpf_trips[0] * tile->hpf_trips[1];
        }
        *(long *)hpf_loop_partial(loop) = general;
    }
    void *into, *from;
    while (hpf_loop_merge(loop, &into, &from))
        *(long *)into += *(long *)from;
    long general = *(long *)into;
    hpf_loop_end(loop);
    CHECK(errno == EDOM);
    return general;
}

static long *matrix(hpf_index n, hpf_index m, hpf_format rows, hpf_format columns) {
    long *a = hpf_malloc(MATRIX("a", n, m, rows, columns), (size_t)(n * m) * sizeof(long));
    fill(a, n * m, 1);
    return a;
}

/* Element k is constant + per_row * (k / m) + per_column * (k % m), in the rows and columns from `margin`. */
static void check_linear(const long *a, hpf_index n, hpf_index m, hpf_index margin, const long weights[3]) {
    const hpf_array *array = hpf_array_find(a);
    for (hpf_index i = margin; i < n - margin; i++)
        for (hpf_index j = margin; j < m - margin; j++) {
            const long *element = array ? local_element(array, i * m + j) : &a[i * m + j];
            CHECK(!element || *element == weights[0] + weights[1] * i + weights[2] * j);
        }
}

static void check_stencil_in_place(long *a, hpf_index n, hpf_index m, hpf_index step) {
    const hpf_subscript same[] = {AFFINE(m, 0, 1, 0), AFFINE(1, 1, 1, 0)};
    assignment smooth = {
        .levels = {{step > 0 ? 2 : n - 3, step, n - 4, 0}, {2, 1, m - 4, 0}},
        .to = view_of(a, HPF_WRITES, same),
        .from = {a, sizeof(long), HPF_READS | HPF_OLD, 2, same, 4, (hpf_index[]){-2, 0, 1, 0, 0, -1, 0, 1}},
        .flags = HPF_DEFERS};
    CHECK(run(&smooth, NULL) == 0);
    check_linear(a, n, m, 2, (long[]){4 - m, 4 * m, 4});
}

static void check_rolling_copies(void) {
    enum { N = 150, M = 700 };
    const hpf_format formats[][2] = {{BLOCKS, WHOLE}, {BLOCKS, BLOCKS}, {WHOLE, BLOCKS}, {CYCLES(7), WHOLE}};
    for (int k = 0; k < 8; k++) {
        long *a = matrix(N, M, formats[k / 2][0], formats[k / 2][1]);
        check_stencil_in_place(a, N, M, k % 2 ? 1 : -1);
        hpf_free(a);
    }
    if (HPF_PROCESSES)
        return;
    static long plain[N * M];
    for (int k = 0; k < N * M; k++)
        plain[k] = k + 1;
    check_stencil_in_place(plain, N, M, 1);
}

/* Large enough for rounds on two processes, with rows that make tiles pass through a buffer. */
static void check_transposition(void) {
    enum { N = 1152 };
    long *a = matrix(N, N, (hpf_format)BLOCKS, (hpf_format)WHOLE),
         *b = matrix(N, N, (hpf_format)BLOCKS, (hpf_format)WHOLE);
    assignment turn = {
        .levels = {{0, 1, N, 0}, {0, 1, N, 0}},
        .to = view_of(b, HPF_WRITES, (hpf_subscript[]){AFFINE(N, 0, 1, 0), AFFINE(1, 1, 1, 0)}),
        .from = view_of(a, HPF_READS, (hpf_subscript[]){AFFINE(N, 1, 1, 0), AFFINE(1, 0, 1, 0)})};
    for (long factor = 1; factor <= 2; factor++) {
        fill(a, (hpf_index)N * N, factor);
        CHECK(run(&turn, NULL) == 0);
        check_linear(b, N, N, 0, (long[]){factor, factor, factor * N});
    }
    hpf_free(a);
    hpf_free(b);
}

static void check_long_block_cyclic_rows(void) {
    enum { N = 2, M = 20000, ALL = N * M };
    long *a = matrix(N, M, (hpf_format)WHOLE, (hpf_format)BLOCKS),
         *b = matrix(N, M, (hpf_format)WHOLE, (hpf_format)CYCLES(3));
    const hpf_subscript same[] = {AFFINE(M, 0, 1, 0), AFFINE(1, 1, 1, 0)};
    assignment copy = {.levels = {{0, 1, N, 0}, {0, 1, M, 0}},
                       .to = view_of(b, HPF_WRITES, same),
                       .from = view_of(a, HPF_READS, same)};
    fill(a, ALL, 2);
    CHECK(run(&copy, NULL) == 0 && holds(b, ALL, 2));
    hpf_free(a);
    hpf_free(b);
}

static void check_row_pointers_and_opaque_stores(void) {
    enum { N = 20, M = 9, ALL = N * M };
    long *a = matrix(N, M, (hpf_format)BLOCKS, (hpf_format)WHOLE),
         *b = matrix(N, M, (hpf_format)CYCLES(1), (hpf_format)WHOLE);
    long *rows[N], plain[ALL];
    for (hpf_index i = 0; i < N; i++)
        rows[i] = a + i * M;
    const hpf_subscript same[] = {AFFINE(M, 0, 1, 0), AFFINE(1, 1, 1, 0)};
    assignment copy = {.levels = {{0, 1, N, 0}, {0, 1, M, 0}},
                       .to = view_of(b, HPF_WRITES, same),
                       .from = view_of((const void *)rows, HPF_READS | HPF_TABLE,
                                       (hpf_subscript[]){AFFINE(0, 0, 1, 0), AFFINE(1, 1, 1, 0)})};
    fill(a, ALL, 2);
    CHECK(run(&copy, NULL) == 0 && holds(b, ALL, 2));
    for (hpf_index i = 0; i < N; i++)
        rows[i] = a + (N - 1 - i) * M;
    CHECK(run(&copy, NULL) == ALL);
    check_linear(b, N, M, 0, (long[]){2L * (ALL - M + 1), -2L * M, 2});

    copy.to.hpf_root = plain;
    CHECK(run(&copy, &(hpf_root){.hpf_pointer = plain, .hpf_flags = HPF_OPAQUE}) == ALL);
    check_linear(plain, N, M, 0, (long[]){2L * (ALL - M + 1), -2L * M, 2});
    /* One plain row among mapped ones, stored through the table. */
    rows[N - 1] = plain;
    assignment back = {
        .levels = {{0, 1, N, 0}, {0, 1, M, 0}}, .to = copy.from, .from = view_of(b, HPF_READS, same)};
    back.to.hpf_flags = HPF_WRITES | HPF_TABLE;
    fill(b, ALL, 1);
    run(&back, &(hpf_root){.hpf_pointer = (const void *)rows, .hpf_flags = HPF_OPAQUE | HPF_TABLE});
    CHECK(plain[0] == ALL - M + 1);

    /* A stride that the program computed as 0 names one row again and again. */
    back.to = view_of(a, HPF_WRITES, same);
    back.from = view_of(b, HPF_READS | HPF_FLAT, (hpf_subscript[]){AFFINE(0, 0, 1, 0), AFFINE(1, 1, 1, 0)});
    run(&back, NULL);
    check_linear(a, N, M, 0, (long[]){1, 0, 1});
    hpf_free(a);
    hpf_free(b);
}

/* Ranges of iterations join only if each left operand ends where the right one begins. */
static void check_order_of_merge(void) {
    enum { TRIPS = 600 };
    static hpf_loop_site site;
    const hpf_nest nest = {&site, 0, 1, &(hpf_level){0, 1, TRIPS, 0}, .hpf_partial_size = sizeof(hpf_range)};
    hpf_loop *loop = hpf_loop_begin(&nest);
#if HPF_THREADS
#pragma omp parallel num_threads(hpf_loop_threads(loop))
#endif
    for (const hpf_tile *tile; (tile = hpf_loop_next(loop));)
        *(hpf_range *)hpf_loop_partial(loop) =
            (hpf_range){tile->hpf_first[0], tile->hpf_first[0] + tile->hpf_trips[0]};
    void *into, *from;
    while (hpf_loop_merge(loop, &into, &from)) {
        CHECK(((hpf_range *)into)->end == ((hpf_range *)from)->begin);
        ((hpf_range *)into)->end = ((hpf_range *)from)->end;
    }
    CHECK(((hpf_range *)into)->begin == 0 && ((hpf_range *)into)->end == TRIPS);
    hpf_loop_end(loop);
}

static void check_clipping(void) {
    for (int trial = 0; trial < 5000; trial++) {
        hpf_index sign = pick(0, 1) ? 1 : -1, first = pick(-9, 9), bound = pick(-20, 20),
                  step = sign * pick(1, 3);
        const hpf_tile tile = {{pick(-9, 9)}, {sign * pick(1, 3)}, .hpf_trips = {pick(1, 9)}};
        hpf_span span = hpf_clip(&tile, 0, first, bound, step, sign > 0 ? HPF_LESS : HPF_GREATER, NULL);
        for (hpf_index t = -1; t <= tile.hpf_trips[0]; t++) {
            hpf_index i = tile.hpf_first[0] + t * tile.hpf_step[0];
            bool taken = t >= 0 && t < tile.hpf_trips[0] && (i - first) % step == 0 &&
                         (i - first) * sign >= 0 && (bound - i) * sign > 0;
            CHECK(taken ==
                  (t >= span.hpf_begin && t < span.hpf_end && (t - span.hpf_begin) % span.hpf_stride == 0));
        }
    }
}

int main(void) {
    test_start();
    check_rolling_copies();
    check_transposition();
    check_long_block_cyclic_rows();
    check_row_pointers_and_opaque_stores();
    check_order_of_merge();
    check_clipping();
    return 0;
}
