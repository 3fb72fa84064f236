// Iterations read and write any elements, wherever they run.
// LAYOUTS: serial openmp:3 mpi:1 mpi:3 mpi:4 hybrid:2x2
#include "access_fixtures.h"
#include "array/copy.h"
#include <errno.h>

enum { ROWS = 29, COLUMNS = 41, COUNT = ROWS * COLUMNS };

static int *a, *b;
static int plain_a[COUNT], plain_b[COUNT];
static const hpf_nest no_roots;

/* A permutation. */
static hpf_index shuffled(hpf_index i) { return (i * 307 + 11) % COUNT; }

static void reset(void) {
    for (int i = 0; i < COUNT; i++) {
        plain_a[i] = (int)pick(0, 9999);
        plain_b[i] = (int)pick(0, 9999);
    }
    hpf_memcpy(a, plain_a, sizeof plain_a);
    hpf_memcpy(b, plain_b, sizeof plain_b);
}

static void check_both(void) {
    for (int i = 0; i < COUNT; i++)
        CHECK(HPF_GET(a[i]) == plain_a[i] && HPF_GET(b[i]) == plain_b[i]);
    check_same_everywhere(version_of(a));
    check_same_everywhere(version_of(b));
}

static void gather_and_scatter(hpf_index i) {
    errno = EDOM;
    HPF_SET(HPF_DIRECT, b[shuffled(i)], HPF_GET(a[COUNT - 1 - i]));
    HPF_UPDATE(HPF_DIRECT, b[shuffled(i)], +=, (int)i);
    CHECK(errno == EDOM);
}

/* A process that is a loop ahead must not be answered before the owner's sequential store. */
static void test_remote_elements(void) {
    for (int step = 0; step < 5; step++) {
        for (int i = 0; i < COUNT; i++)
            HPF_SET(HPF_DIRECT, a[i], ++plain_a[i]);
        const uint64_t unwritten = version_of(a);
        run_loop(&no_roots, COUNT, gather_and_scatter);
        CHECK(version_of(a) == unwritten);
    }
    for (int i = 0; i < COUNT; i++)
        plain_b[shuffled(i)] = plain_a[COUNT - 1 - i] + i;
    check_both();
}

static void store_byte(hpf_index i) { HPF_SET(HPF_DIRECT, ((char *)a)[i], (char)(i % 101)); }

static void test_neighboring_bytes(void) {
    run_loop(&no_roots, sizeof plain_a - 2, store_byte);
    for (size_t i = 0; i < sizeof plain_a - 2; i++)
        ((char *)plain_a)[i] = (char)(i % 101);
    check_both();
}

static void permute(hpf_index i) { HPF_SET(HPF_DEFERRED | HPF_ROOT(0), a[i], HPF_GET(a[shuffled(i)])); }

static void permute_by_hand(int values[]) {
    int old[COUNT];
    memcpy(old, values, sizeof old);
    for (int i = 0; i < COUNT; i++)
        values[i] = old[shuffled(i)];
}

static void test_deferred_stores(void) {
    hpf_root root = {.hpf_pointer = a};
    const hpf_nest nest = {.hpf_flags = HPF_DEFERS, .hpf_root_count = 1, .hpf_roots = &root};
    run_loop(&nest, COUNT, permute);
    permute_by_hand(plain_a);
    check_both();

    hpf_access_begin_undivided(&nest);
    for (int i = 0; i < COUNT; i++)
        permute(i);
    hpf_access_finish_undivided();
    hpf_access_end_undivided();
    permute_by_hand(plain_a);
    check_both();

    int *mapped = a, unmapped[COUNT];
    root.hpf_pointer = a = memcpy(unmapped, plain_b, sizeof unmapped);
    run_loop(&nest, COUNT, permute);
    for (int i = 0; i < COUNT; i++)
        CHECK(unmapped[i] == plain_b[shuffled(i)]);
    a = mapped;
}

static void add_row(int to[], const int from[]) {
    for (int j = 0; j < COLUMNS; j++)
        to[j] += from[j];
}

static void use_rows(hpf_index i) {
    int *to = b + i * COLUMNS, *from = a + (ROWS - 1 - i) * COLUMNS;
    const size_t size = COLUMNS * sizeof *a, footprint = hpf_array_find(a)->layout->rank == 2 ? 0 : size;
    hpf_memcpy(to, from, size);
    CHECK(hpf_memcmp(to, from, size) == 0);
    hpf_memset(to + 3, 0, 9);
    HPF_CALL(add_row(HPF_COPY_IN(0, 0, size, 0, to), HPF_COPY_IN(0, 1, footprint, HPF_READ_ONLY, from)));
    HPF_CALL(add_row(HPF_COPY_IN(0, 0, size, 0, to), HPF_COPY_IN(0, 1, size, HPF_READ_ONLY, to)));
}

static void test_rows(void) {
    run_loop(&no_roots, ROWS, use_rows);
    for (hpf_index i = 0; i < ROWS; i++) {
        int *to = plain_b + i * COLUMNS, *from = plain_a + (ROWS - 1 - i) * COLUMNS;
        memcpy(to, from, COLUMNS * sizeof *a);
        memset(to + 3, 0, 9);
        add_row(to, from);
        add_row(to, to);
    }
    check_both();
}

static void add_rows_and_gather(void) {
    test_rows();
    test_remote_elements();
}

/* As in a callback of the function for which the array is copied in. */
static void test_loops_during_copy_in(void) {
    HPF_CALL(HPF_COPY_IN(0, 0, 0, 0, b) ? add_rows_and_gather() : abort());
    /* These loops bypass loop/, which would hand the copy over to the section. */
    if (hpf_array_find(b)->copy)
        hpf_copy_evict(hpf_array_find(b), (hpf_range){0, HPF_INDEX_MAX});
    check_both();
}

static int *accumulator_of(const int *element) {
    hpf_dense known;
    return hpf_accumulator(0, element, &known);
}

static void add_to_bins(hpf_index i) { *accumulator_of(&a[i * i % COUNT]) += (int)i; }

static void combine_sums(void) {
    void *into, *from;
    for (hpf_index count; (count = hpf_access_scatter(0, &into, &from));)
        for (hpf_index k = 0; k < count; k++)
            ((int *)into)[k] += ((int *)from)[k];
}

static hpf_nest summing(hpf_root *root, int *bins) {
    static const int zero = 0;
    *root = (hpf_root){bins, HPF_SCATTER, sizeof zero, &zero};
    return (hpf_nest){.hpf_root_count = 1, .hpf_roots = root};
}

static void sum_within_row(hpf_index i) {
    hpf_root root;
    const hpf_nest nest = summing(&root, b + i * COLUMNS);
    hpf_access_begin_undivided(&nest);
    for (int j = 0; j < COLUMNS; j++)
        *accumulator_of(&b[i * COLUMNS + j / 2]) += j;
    hpf_access_finish_undivided();
    combine_sums();
    hpf_access_end_undivided();
}

static void test_scatters(void) {
    int *mapped = a, unmapped[COUNT];
    memcpy(unmapped, plain_a, sizeof unmapped);
    for (int round = 0; round < 2; round++) {
        hpf_root root;
        a = round ? mapped : unmapped;
        const hpf_nest nest = summing(&root, a + 100);
        run_divided(&nest, 3 * (hpf_index)COUNT, add_to_bins);
        combine_sums();
        hpf_access_end();
    }
    for (int i = 0; i < 3 * COUNT; i++)
        plain_a[i * i % COUNT] += i;
    CHECK(memcmp(unmapped, plain_a, sizeof unmapped) == 0);

    run_loop(&no_roots, ROWS - 1, sum_within_row);
    sum_within_row(ROWS - 1);
    for (int i = 0; i < COUNT; i++)
        plain_b[i - i % COLUMNS + i % COLUMNS / 2] += i % COLUMNS;
    check_both();
}

enum { LARGE = 400000 };
static int *middle, *strided;

static void store_plain(hpf_index i) {
    for (int k = 1; k <= 2; k++) {
        HPF_UPDATE(HPF_ROOT(0), middle[LARGE / 2 - 1 - i], +=, (int)i);
        HPF_SET(HPF_ROOT(1), strided[i * 7919 % LARGE * 2], (int)i + k);
    }
}

static void test_plain_stores(void) {
    int *whole = calloc(LARGE, sizeof *whole);
    middle = whole + LARGE / 2;
    strided = calloc(LARGE, 2 * sizeof *strided);
    const hpf_root roots[] = {{.hpf_pointer = middle}, {.hpf_pointer = strided}};
    run_loop(&(hpf_nest){.hpf_root_count = 2, .hpf_roots = roots}, LARGE, store_plain);
    for (hpf_index i = 0; i < LARGE; i++)
        CHECK(whole[LARGE - 1 - i] == 2 * i && strided[i * 7919 % LARGE * 2] == i + 2 && !strided[2 * i + 1]);
    free(whole);
    free(strided);
}

enum { LONG_ROW = 130 };

static void store_sparsely(hpf_index i) {
    for (int pass = 0; pass < 2; pass++)
        for (hpf_index row = 0; row < 40000; row++)
            HPF_UPDATE(HPF_DIRECT, a[row * LONG_ROW + i], +=, (int)row);
}

/* Each iteration fills its thread's cache, so it reads its own stores back from their owners. */
static void test_eviction(void) {
    a = create_mapped(BY_ROWS, 40000, LONG_ROW, sizeof *a);
    run_loop(&no_roots, 4, store_sparsely);
    for (hpf_index row = 0; row < 40000; row++)
        for (int j = 0; j < 5; j++)
            CHECK(HPF_GET(a[row * LONG_ROW + j]) == (j < 4 ? 2 * row : 0));
    hpf_free(a);
}

static hpf_streams *kept;

static void put_values(hpf_index i) {
    hpf_stream_put(kept, 0, &(char){(char)(i % 2)}, 1);
    hpf_stream_put(kept, 1, &i, sizeof i);
}

static void get_values(hpf_index i) {
    char odd;
    hpf_index index;
    hpf_stream_get(kept, 1, &index, sizeof index);
    hpf_stream_get(kept, 0, &odd, 1);
    CHECK(index == i && odd == i % 2);
}

static void test_streams(void) {
    kept = hpf_streams_create(2);
    run_loop(&no_roots, COUNT, put_values);
    for (int pass = 0; pass < 2; pass++) {
        hpf_streams_rewind(kept);
        run_loop(&no_roots, COUNT, get_values);
    }
    hpf_streams_destroy(kept);
}

int main(void) {
    test_start();
    for (int layout = 0; layout < LAYOUT_COUNT; layout++) {
        a = create_mapped(layout, ROWS, COLUMNS, sizeof *a);
        b = create_mapped((layout + 3) % LAYOUT_COUNT, ROWS, COLUMNS, sizeof *b);
        reset();
        test_remote_elements();
        test_deferred_stores();
        test_rows();
        test_loops_during_copy_in();
        test_scatters();
        test_neighboring_bytes();
        hpf_free(a);
        hpf_free(b);
    }
    test_plain_stores();
    test_eviction();
    test_streams();
    return 0;
}
