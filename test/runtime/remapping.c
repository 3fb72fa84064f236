// Remapping and wider shadows keep an array's values, move its followers, and need little extra memory.
// LAYOUTS: openmp:3 mpi:1 mpi:4 hybrid:3x2
#include "sections.h"
#include <string.h>

/* Realigns the array through a chain of new templates, which are gone when this returns. */
static void remap_at_random(long *a, int rank, const hpf_index extents[]) {
    static model mapping;
    pick_model(&mapping, rank, extents);
    char handles[MOST_LEVELS] = {0};
    const void *target = NULL;
    for (int i = mapping.level_count - 1; i >= 0; i--) {
        hpf_mapping how =
            *DIRECTIVE("t", mapping.levels[i].rank, .hpf_onto = mapping.onto, .hpf_target = target);
        how.hpf_kind = target ? HPF_ALIGNED : HPF_DISTRIBUTED;
        how.hpf_element = 1;
        how.hpf_target_rank = target ? mapping.levels[i + 1].rank : 0;
        memcpy(how.hpf_extents, mapping.levels[i].extents, sizeof how.hpf_extents);
        memcpy(how.hpf_formats, mapping.formats, sizeof how.hpf_formats);
        memcpy(how.hpf_alignments, mapping.levels[i].alignments, sizeof how.hpf_alignments);
        if (i > 0)
            target = hpf_declare_template(&how, &handles[i]);
        else
            hpf_remap(&how, a);
    }
    const hpf_layout *expected = layout_of(&mapping, processors());
    CHECK(hpf_array_find(a)->layout == expected);
    hpf_layout_release(expected);
    for (int i = 1; i < mapping.level_count; i++)
        hpf_leave_scope(&handles[i]);
}

static void widen_at_random(hpf_array *array) {
    hpf_index widths[HPF_MAX_RANK][2] = {{0}};
    for (int dim = 0; dim < array->layout->rank && dim < 3; dim++)
        for (int side = 0; side < 2; side++)
            widths[dim][side] = hpf_dim_is_contiguous(array->layout, dim) && pick(0, 1) ? pick(1, 6) : 0;
    hpf_array_grow_shadows(array, (const hpf_index(*)[2])widths);
    CHECK((uintptr_t)array->section.origin % 64 == 0);
}

static void check_random_remaps(void) {
    hpf_mapping how = *DIRECTIVE("a", (int)(pick(0, 2) ? pick(1, 2) : pick(3, 7)), .hpf_kind = HPF_PENDING);
    hpf_index count = 1;
    pick_shape(how.hpf_rank, how.hpf_extents);
    for (int dim = 0; dim < how.hpf_rank; dim++)
        count *= how.hpf_extents[dim];
    long *a = hpf_malloc(&how, (size_t)count * sizeof *a);
    fill(a, count, 11);
    for (int round = 0; round < 4; round++) {
        remap_at_random(a, how.hpf_rank, how.hpf_extents);
        for (int growth = 0; HPF_PROCESSES && growth < 3; growth++)
            widen_at_random(hpf_array_find(a));
        CHECK(holds(a, count, 11));
    }
    hpf_free(a);
}

enum { N = 29 };

static long *filled(const hpf_mapping *how, long factor) {
    long *a = hpf_malloc(how, N * sizeof *a);
    fill(a, N, factor);
    return a;
}

/* Element i is on the owner of scale * i + offset under cyclic(k). */
static bool is_cyclic(const long *a, hpf_index k, hpf_index scale, hpf_index offset) {
    for (int i = 0; i < N; i++)
        if (owner_of(a, i) != (scale * i + offset) / k % processors())
            return false;
    return true;
}

static void check_followers(void) {
    char handle HPF_SCOPED = 0;
    void *t = hpf_declare_template(VECTOR("t", 3 * N, BLOCKS), &handle);
    long *a = filled(ALIGNED_VECTOR("a", N, t, 2, 1), 2),
         *b = filled(ALIGNED_VECTOR("b", N, a, -1, N - 1), 3);
    hpf_remap(VECTOR("t", 0, CYCLES(3)), t);
    CHECK(is_cyclic(a, 3, 2, 1) && is_cyclic(b, 3, -2, 2 * N - 1));
    uint64_t version = hpf_array_find(b)->version;
    hpf_remap(VECTOR("t", 0, CYCLES(3)), t);
    hpf_remap(ALIGNED_VECTOR("a", 0, t, 1, 5), a);
    CHECK(is_cyclic(a, 3, 1, 5) && hpf_array_find(b)->version == version);
    hpf_remap(VECTOR("a", 0, CYCLES(2)), a);
    hpf_remap(VECTOR("t", 0, CYCLES(4)), t);
    CHECK(is_cyclic(a, 2, 1, 0) && is_cyclic(b, 4, -2, 2 * N - 1));
    hpf_remap(ALIGNED_VECTOR("b", 0, a, 1, 0), b);
    hpf_remap(ALIGNED_VECTOR("a", 0, b, -1, N - 1), a);
    CHECK(is_cyclic(a, 2, -1, N - 1) && is_cyclic(b, 2, 1, 0) && holds(a, N, 2));
    hpf_free(a);
    CHECK(holds(b, N, 3));
    hpf_free(b);
}

static void take_arguments(long *x, long *y) {
    char first HPF_SCOPED = 0, second HPF_SCOPED = 0, part HPF_SCOPED = 0;
    hpf_remap_argument(VECTOR("x", N, CYCLES(1)), x, &first);
    hpf_remap_argument(ALIGNED_VECTOR("y", HPF_DERIVED, x, -1, N - 1), y, &second);
    hpf_remap_argument(VECTOR("z", N - 1, BLOCKS), x, &part);
    CHECK(is_cyclic(x, 1, 1, 0) && is_cyclic(y, 1, -1, N - 1) && holds(x, N, 2) && holds(y, N, 3));
    fill(y, N, 5);
}

static void check_arguments(void) {
    long *a = filled(VECTOR("a", N, CYCLES(4)), 2), *b = filled(ALIGNED_VECTOR("b", N, a, 1, 0), 3);
    take_arguments(a, b);
    CHECK(is_cyclic(a, 4, 1, 0) && is_cyclic(b, 4, 1, 0) && holds(a, N, 2) && holds(b, N, 5));
    hpf_remap(VECTOR("a", 0, CYCLES(5)), a);
    CHECK(is_cyclic(b, 5, 1, 0));
    hpf_free(a);
    hpf_free(b);
}

static void check_pending(void) {
    long *a =
        hpf_malloc(DIRECTIVE("a", 1, .hpf_kind = HPF_PENDING, .hpf_extents = {HPF_DERIVED}), 8 * (3 * N + 1));
    long *b = filled(DIRECTIVE("b", 1, .hpf_extents = {N}, .hpf_kind = HPF_ALIGNED, .hpf_target = a,
                               .hpf_target_rank = 2, .hpf_alignments = {{0, 1, 0}, {HPF_AT_EVERY, 0, 0}}),
                     3);
    fill(a, 3 * N + 1, 2);
    hpf_map(MATRIX("a", N, 3, CYCLES(2), WHOLE), a);
    hpf_map(VECTOR("a", HPF_DERIVED, BLOCKS), a);
    CHECK(hpf_array_find(a)->layout->rank == 2 && holds(a, 3 * N + 1, 2));
    CHECK(is_cyclic(b, 2, 1, 0) && holds(b, N, 3));
    /* The table is itself mapped. */
    fill(a, N, 1);
    hpf_remap(VECTOR("b", 0, {HPF_INDIRECT, 0, N, a, -(int)sizeof *a}), b);
    CHECK(owner_of(b, 0) == 0 && owner_of(b, N - 1) == processors() - 1 && holds(b, N, 3));
    hpf_free(a);
    hpf_free(b);
}

static void check_shadow_contents(void) {
    long *a = hpf_calloc(MATRIX("a", 12, 12, BLOCKS, BLOCKS), 144, sizeof *a);
    hpf_array *array = hpf_array_find(a);
    hpf_section *section = &array->section;
    const char *origin = section->origin;
    fill(a, 144, 1);
    hpf_array_grow_shadows(array, (const hpf_index[][2]){{2, 2}, {0, 0}});
    CHECK(section->origin == origin);
    hpf_array_grow_shadows(array, (const hpf_index[][2]){{1, 1}, {1, 0}});
    ((long *)section->origin)[-section->strides[0] - 1] = 99;
    hpf_array_grow_shadows(array, (const hpf_index[][2]){{9, 0}, {0, 3}});
    CHECK(section->origin != origin && section->shadow[1][0] == 1 && section->shadow[0][0] == 9);
    CHECK(((long *)section->origin)[-section->strides[0] - 1] == 99 && holds(a, 144, 1));
    hpf_free(a);
}

static bool all_bytes_are(const hpf_array *array, char byte) {
    const hpf_section *section = &array->section;
    for (hpf_index i = 0; i < section->owned[0]; i++)
        for (hpf_index j = 0; j < section->owned[1] * 8; j += 61)
            if (section->origin[i * section->strides[0] * 8 + j] != byte)
                return false;
    return true;
}

static void check_memory(void) {
    size_t share = 64 << 20, before = memory_figure("VmRSS: %zu");
    size_t rows = 1366 * (size_t)processors();
    long *a = hpf_malloc(MATRIX("a", HPF_DERIVED, 6144, BLOCKS, WHOLE), rows * 6144 * sizeof *a);
    hpf_array *array = hpf_array_find(a);
    memset(array->section.origin, 5, (size_t)array->section.owned[0] * 6144 * sizeof *a);
    hpf_commit(array);
    hpf_array_grow_shadows(array, (const hpf_index[][2]){{9, 9}, {0, 0}});
    CHECK(memory_figure("VmHWM: %zu") < before + share * 5 / 4);
    hpf_remap(MATRIX("a", 0, 0, WHOLE, CYCLES(3)), a);
    CHECK(memory_figure("VmHWM: %zu") < before + share * 5 / 2);
    CHECK(owner_of(a, 3) == 1 % processors() && all_bytes_are(array, 5));
    hpf_free(a);
}

int main(void) {
    test_start();
    for (int round = 0; round < 150; round++)
        check_random_remaps();
    check_followers();
    check_arguments();
    check_pending();
    if (HPF_PROCESSES) {
        check_shadow_contents();
        check_memory();
    }
    CHECK(array_count() == 0);
    return 0;
}
