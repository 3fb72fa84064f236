// Mapped arrays are created, found, resized and freed as the C functions and scopes that they stand for.
// LAYOUTS: serial openmp:3 mpi:1 mpi:3 hybrid:2x2
#include "sections.h"
#include <errno.h>
#include <hpf/orders.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static void check_addresses(void) {
    errno = EDOM;
    long *a = hpf_calloc(MATRIX("a", HPF_DERIVED, 10, BLOCKS, WHOLE), 70, sizeof(long)), plain[2] = {0};
    long *b = hpf_aligned_alloc(VECTOR("b", HPF_DERIVED, CYCLES(2)), 1 << 20, 1 << 20), *first = a;
    hpf_array *array = hpf_array_find(a + 69);
    CHECK(errno == EDOM && array == hpf_array_find(a) && array->size == 560 && strcmp(array->name, "a") == 0);
    CHECK(hpf_array_find(a + 70) == (HPF_PROCESSES ? array : NULL) && !hpf_array_find(a - 1) &&
          !hpf_array_find(plain));
    CHECK((uintptr_t)b % (1 << 20) == 0 && (uintptr_t)array->section.origin % 64 == 0 && holds(a, 70, 0));
    hpf_broadcast((void *)&first, sizeof first, 0);
    CHECK(first == a && (!HPF_PROCESSES || HPF_IN_ARENA(a)));
    CHECK(hpf_distinct(a, b) && hpf_distinct(plain, a) && !hpf_distinct(a, a + 70) &&
          !hpf_distinct(plain, plain + 1));
    CHECK(!hpf_release(plain) && !hpf_release(a + 1) && hpf_release(a) && !hpf_array_find(a));
    hpf_free(b);
    hpf_free(NULL);
}

static void check_odd_sizes(void) {
    long *none = hpf_malloc(VECTOR("none", HPF_DERIVED, BLOCKS), 0);
    long *flat = hpf_malloc(MATRIX("flat", 5, 0, BLOCKS, CYCLES(1)), 0);
    CHECK(none && flat && none != flat && hpf_array_find(none)->size == 0);
    hpf_remap(MATRIX("flat", 0, 0, CYCLES(1), BLOCKS), flat);
    long *exact = hpf_malloc(MATRIX("exact", 9, 4, BLOCKS, WHOLE), 36 * sizeof(long));
    long *roomy = hpf_malloc(MATRIX("roomy", 9, 4, BLOCKS, WHOLE), 45 * sizeof(long));
    CHECK(hpf_array_find(roomy)->layout->dims[0].extent == 12);
    for (int k = 0; k < 36; k++)
        CHECK(owner_of(roomy, k) == owner_of(exact, k));
    fill(roomy, 45, 3);
    hpf_remap(MATRIX("roomy", 0, 0, WHOLE, CYCLES(1)), roomy);
    CHECK(holds(roomy, 45, 3));
    hpf_free(none);
    hpf_free(flat);
    hpf_free(exact);
    hpf_free(roomy);
}

static void check_failures(void) {
    void *result = NULL;
    errno = 0;
    CHECK(!hpf_calloc(VECTOR("a", HPF_DERIVED, BLOCKS), SIZE_MAX / 2, 4) && errno == ENOMEM);
    CHECK(hpf_posix_memalign(VECTOR("a", HPF_DERIVED, BLOCKS), &result, 24, 80) == EINVAL);
    /* With processes on, only process 0 lacks the memory. */
    errno = 0;
    result = hpf_malloc(VECTOR("a", HPF_DERIVED, WHOLE), (size_t)1 << 44);
    bool outcomes[2] = {result != NULL, !result && errno == ENOMEM};
    hpf_all_or(outcomes, sizeof outcomes);
    CHECK(outcomes[0] != outcomes[1]); /* a machine may promise any amount */
    hpf_free(result);
}

static void check_address_reuse(void) {
    enum { COUNT = 200 };
    char *live[COUNT] = {0};
    for (int round = 0; round < 20000; round++) {
        hpf_index slot = pick(0, COUNT - 1), extent = pick(0, 9) ? pick(1, 100) : pick(1, 30000);
        hpf_free(live[slot]);
        live[slot] = hpf_malloc(VECTOR("a", HPF_DERIVED, BLOCKS), (size_t)extent * sizeof(long));
        CHECK(!HPF_PROCESSES || (uintptr_t)live[slot] < hpf_arena_begin + (64 << 20));
    }
    CHECK(array_count() == COUNT);
    for (int slot = 0; slot < COUNT; slot++) {
        const hpf_array *array = hpf_array_find(live[slot]);
        CHECK(array->address == live[slot] && hpf_array_find(live[slot] + array->size - 1) == array);
        hpf_free(live[slot]);
    }
}

static void check_calloc_is_lazy(void) {
    size_t size = 256 << 20, before = memory_figure("VmRSS: %zu");
    long *a = hpf_calloc(MATRIX("a", HPF_DERIVED, 4096, BLOCKS, WHOLE), 1, size);
    hpf_remap(MATRIX("a", 0, 0, WHOLE, BLOCKS), a);
    CHECK(memory_figure("VmRSS: %zu") < before + size / 4 && holds(a, 5000, 0));
    hpf_free(a);
}

static void check_realloc(void) {
    int p = processors();
    long *a = hpf_malloc(VECTOR("a", HPF_DERIVED, BLOCKS), 10 * sizeof(long));
    long *b = hpf_malloc(ALIGNED_VECTOR("b", HPF_DERIVED, a, 1, 0), 10 * sizeof(long));
    fill(a, 10, 2);
    fill(b, 10, 3);
    b = hpf_realloc(b, 600 * sizeof(long));
    a = hpf_realloc(a, 600 * sizeof(long));
    CHECK(holds(a, 10, 2) && holds(b, 10, 3) && hpf_array_find(a)->layout == hpf_array_find(b)->layout);
    CHECK(owner_of(a, 599) == p - 1 && owner_of(a, 600 / p - 1) == 0);
    fill(a, 600, 5);
    a = hpf_realloc_as(MATRIX("a", HPF_DERIVED, 7, WHOLE, CYCLES(1)), a, 70 * sizeof(long));
    CHECK(holds(a, 70, 5) && owner_of(a, 8) == 1 % p && holds(b, 10, 3));
    CHECK(!hpf_realloc(a, SIZE_MAX) && errno == ENOMEM && holds(a, 70, 5));
    CHECK(!hpf_realloc(a, 0));
    hpf_free(b);

    long *c = malloc(3 * sizeof *c);
    memcpy(c, (long[]){4, 8, 12}, 3 * sizeof *c);
    int map[] = {1, 0, 1, 0, 0};
    c = hpf_realloc_as(VECTOR("c", HPF_DERIVED, TABLE(HPF_INDIRECT, map)), hpf_realloc(c, 32), 5 * sizeof *c);
    c = hpf_realloc(c, 9 * sizeof *c);
    CHECK(holds(c, 3, 4) && owner_of(c, 2) == 1 % p && owner_of(c, 8) == 0);
    hpf_free(c);
}

static long load(const long *address) {
    long value;
    hpf_range_read(&value, address, sizeof value);
    return value;
}

static long *row_for(long *table[], int row, const hpf_mapping *how, size_t size) {
    hpf_mapping rows = *how;
    rows.hpf_tables = 1;
    hpf_order order = {
        .hpf_how = &rows, .hpf_depth = 1, .hpf_root = (void *)table, .hpf_slot = (void *)&table[row]};
    return hpf_order_malloc(hpf_order_choose(NULL, &order, 1), size);
}

static void check_rows(void) {
    enum { N = 9, M = 5 };
    const hpf_mapping *how = MATRIX("rows", N, M, BLOCKS, WHOLE);
    const size_t size = M * sizeof(long);
    long *table[N], *kept[N];
    for (int i = N - 1; i >= 0; i--)
        table[i] = row_for(table, i, how, size);
    CHECK(array_count() == 1 && table[N - 1] == table[0] + (N - 1) * M);
    fill(table[0], N * M, 1);
    for (int i = 0; i < N; i++)
        kept[(i + 4) % N] = table[i];
    hpf_free(table[2]);
    CHECK(row_for(table, 6, how, size) == table[2] && load(table[2]) == 0);
    /* The table's address serves a second, wider array while the first lives on. */
    for (int i = 0; i < N; i++)
        table[i] = row_for(table, i, how, size + 16);
    CHECK(array_count() == 2 && table[1] == table[0] + M + 2 && load(kept[5]) == M + 1);
    CHECK(hpf_realloc(table[3], size) == table[3]);
    if (!HPF_PROCESSES) {
        long *odd = row_for(table, N, how, size);
        kept[5] = hpf_realloc(kept[5], 2 * size);
        CHECK(!hpf_array_find(odd) && !hpf_array_find(kept[5]) && kept[5][M - 1] == 2 * M);
        hpf_free(odd);
    }
    for (int i = 0; i < N; i++) {
        CHECK(array_count() == 2);
        hpf_free(kept[i]);
        hpf_free(table[i]);
    }
    long *block = row_for(table, 0, how, N * size);
    CHECK(array_count() == 1 && hpf_array_find(block)->size == N * size);
    hpf_free(block);
}

static void descend(int depth) {
    long image[depth + 1];
    for (int k = 0; k <= depth; k++)
        image[k] = (long)depth * (k + 1);
    char handle HPF_SCOPED = 0;
    long *a = hpf_declare_automatic(VECTOR("a", depth + 1, CYCLES(2)), image, HPF_INITIALIZED, &handle);
    if (depth > 0)
        descend(depth - 1);
    CHECK(holds(a, depth + 1, depth));
}

static void check_scopes(void) {
    descend(300);
    CHECK(array_count() == 0);
    /* As after jumps that skip the cleanup, and the declaration. */
    long image[4] = {0}, handle = 0;
    for (int round = 0; round < 3; round++)
        hpf_declare_automatic(VECTOR("a", 4, BLOCKS), image, HPF_UNINITIALIZED, &handle);
    hpf_leave_scope(image);
    CHECK(array_count() == 1);
    hpf_leave_scope(&handle);
    hpf_thread_enter_loop(0);
    CHECK(hpf_declare_automatic(VECTOR("a", 4, BLOCKS), image, HPF_UNINITIALIZED, &handle) == image);
    void *plain = hpf_malloc(VECTOR("a", 4, BLOCKS), sizeof image);
    CHECK(array_count() == 0);
    hpf_free(plain);
    hpf_thread_leave_loop();
}

/* A function that borrowed the array frees it. */
static void check_free_on_loan(void) {
    long *a = hpf_malloc(VECTOR("a", 4, BLOCKS), 4 * sizeof(long));
    hpf_array *array = hpf_array_find(a);
    const int mark = hpf_copy_in_begin();
    HPF_COPY_IN(0, 0, 0, 0, a)[3] = 1;
    hpf_free(a);
    CHECK(hpf_array_find(a) == array);
    hpf_copy_in_end(&mark);
    hpf_free(hpf_malloc(VECTOR("b", 0, BLOCKS), 0));
}

static void check_stale_descriptor(void) {
    long memory[8] = {0}, handles[2] = {0};
    hpf_declare_automatic(VECTOR("stale", 6, BLOCKS), memory, HPF_UNINITIALIZED, &handles[0]);
    hpf_declare_automatic(VECTOR("fresh", 4, BLOCKS), memory + 4, HPF_UNINITIALIZED, &handles[1]);
    hpf_leave_scope(&handles[0]);
    CHECK(!hpf_array_find(memory) && strcmp(hpf_array_find(memory + 4)->name, "fresh") == 0);
    hpf_leave_scope(&handles[1]);
}

static atomic_bool finished;

static void *use_plain_memory(void *mapped) {
    while (!finished) {
        hpf_free(hpf_realloc(malloc(10), 100));
        CHECK(hpf_array_find(mapped)->address == mapped);
    }
    return NULL;
}

static void check_beside_thread(void) {
    void *arrays[100], *steady = hpf_malloc(VECTOR("steady", HPF_DERIVED, BLOCKS), 200000);
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, use_plain_memory, steady) == 0);
    for (int round = 0; round < 100; round++) {
        for (int i = 0; i < 100; i++)
            arrays[i] = hpf_malloc(VECTOR("a", HPF_DERIVED, BLOCKS), 80);
        for (int i = 0; i < 100; i++)
            hpf_free(arrays[i]);
    }
    finished = true;
    pthread_join(thread, NULL);
    hpf_free(steady);
}

static void check_static(void) {
    static long image[2][3] = {{7, 14, 21}, {28, 35, 42}}, other;
    long *pointers[] = {(long *)HPF_PLACEHOLDER(0) + 4, &other, NULL};
    const hpf_mapping *how = MATRIX("a", 2, 3, BLOCKS, CYCLES(1));
    void *address = NULL;
    hpf_relocate((void *)pointers, sizeof pointers, HPF_PLACEHOLDER(0), &address);
    hpf_declare_static(how, image, HPF_INITIALIZED, &address);
    long *a = address;
    hpf_declare_static(how, image, HPF_INITIALIZED, &address);
    CHECK(holds(a, 6, 7) && address == a && !hpf_release(a));
    CHECK(pointers[0] == a + 4 && pointers[1] == &other);
}

int main(void) {
    test_start();
    check_addresses();
    check_odd_sizes();
    check_failures();
    check_address_reuse();
    check_calloc_is_lazy();
    check_realloc();
    check_rows();
    check_scopes();
    if (HPF_PROCESSES)
        check_free_on_loan();
    else
        check_stale_descriptor();
    check_beside_thread();
    CHECK(array_count() == 0);
    check_static();
    return 0;
}
