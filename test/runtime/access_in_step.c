// Sequential code reads and writes mapped arrays as it does their plain twins.
// LAYOUTS: serial mpi:1 mpi:3 mpi:4
#include "access_fixtures.h"
#include <errno.h>
#include <hpf/callees.h>

enum { ROWS = 37, COLUMNS = 53, COUNT = ROWS * COLUMNS };

typedef struct {
    char bytes[12];
} element;
typedef struct {
    char bytes[700];
} straddler;

enum { SIZE = COUNT * sizeof(element) };

typedef struct {
    char *mapped;
    char plain[SIZE];
} twins;

static size_t pick_size(void) { return (size_t)(pick(0, 5) ? pick(0, pick(0, 1) ? 40 : SIZE) : SIZE); }
static size_t pick_offset(size_t size) { return (size_t)pick(0, (hpf_index)(SIZE - size)); }

static void use_values(twins *a) {
    const size_t byte = pick_offset(1), word = pick_offset(sizeof(unsigned)) / 4, far = pick_offset(700);
    unsigned *mapped = (unsigned *)a->mapped, expected;
    HPF_SET(HPF_DIRECT, a->mapped[byte], a->plain[byte] = (char)pick(0, 127));
    memcpy(&expected, a->plain + 4 * word, 4);
    CHECK(HPF_POSTFIX(HPF_ROOT(0), mapped[word], ++) == expected++);
    CHECK(HPF_UPDATE(HPF_DIRECT, mapped[word], *=, 3) == (expected *= 3));
    memcpy(a->plain + 4 * word, &expected, 4);

    straddler value = HPF_GET(*(straddler *)(a->mapped + far));
    CHECK(memcmp(&value, a->plain + far, sizeof value) == 0);
    const size_t to = pick_offset(sizeof value);
    HPF_SET(HPF_DIRECT, *(straddler *)(a->mapped + to), value);
    memcpy(a->plain + to, &value, sizeof value);
}

static int sign(int value) { return (value > 0) - (value < 0); }

static void use_ranges(twins *a, twins *b) {
    static char buffer[SIZE];
    const size_t size = pick_size(), to = pick_offset(size), from = pick(0, 1) ? to : pick_offset(size);
    switch (pick(0, 4)) {
    case 0:
        CHECK(hpf_memmove(a->mapped + to, b->mapped + from, size) == a->mapped + to);
        memmove(a->plain + to, b->plain + from, size);
        break;
    case 1:
        hpf_memset(a->mapped + to, (int)from, size);
        memset(a->plain + to, (int)from, size);
        break;
    case 2:
        for (size_t i = 0; i < size; i++)
            a->plain[to + i] = (char)pick(0, 127);
        hpf_memcpy(a->mapped + to, a->plain + to, size);
        break;
    case 3:
        hpf_range_collect(hpf_process_rank() == 0 ? buffer : NULL, a->mapped + to, size);
        CHECK(hpf_process_rank() > 0 || memcmp(buffer, a->plain + to, size) == 0);
        break;
    default:
        CHECK(sign(hpf_memcmp(a->mapped + to, b->mapped + from, size)) ==
              sign(memcmp(a->plain + to, b->plain + from, size)));
    }
}

static void test_random_operations(int layout) {
    static twins arrays[3];
    for (int i = 0; i < 3; i++)
        arrays[i] = (twins){.mapped = create_mapped((layout + i / 2) % LAYOUT_COUNT, ROWS, COLUMNS, 12)};
    errno = EDOM;
    for (int step = 0; step < 200; step++) {
        twins *a = &arrays[pick(0, 2)], *b = &arrays[pick(0, 2)];
        for (hpf_index i = pick(0, 3); i > 0; i--)
            use_values(a);
        use_ranges(a, b);
    }
    CHECK(errno == EDOM);
    for (int i = 0; i < 3; i++) {
        check_twins(arrays[i].mapped, arrays[i].plain, SIZE);
        check_same_everywhere(version_of(arrays[i].mapped));
        hpf_free(arrays[i].mapped);
    }
}

static void do_nothing(hpf_index i) { (void)i; }

/* Shadows are sent again only if the version has changed. */
static void test_versions(void) {
    int *a = create_mapped(BY_ROWS, ROWS, COLUMNS, sizeof *a);
    for (int step = 1; step < 4; step++) {
        const uint64_t before = version_of(a);
        CHECK(HPF_GET(a[5]) == step - 1 && version_of(a) == before);
        HPF_SET(HPF_DIRECT, a[5], step);
        CHECK(version_of(a) > before);
        run_loop(&(hpf_nest){0}, 1, do_nothing);
    }
    hpf_free(a);
}

/* More than the cache holds, forwards, backwards and down columns. */
static void test_long_walks(void) {
    enum { HEIGHT = 3001, WIDTH = 1301, STEP = 37 };
    hpf_index(*a)[WIDTH] = create_mapped(IN_TILES, HEIGHT, WIDTH, sizeof(hpf_index));
    hpf_index *flat = a[0];
    for (hpf_index i = 0; i < (hpf_index)HEIGHT * WIDTH; i += STEP)
        HPF_UPDATE(HPF_DIRECT, flat[i], +=, i);
    for (hpf_index i = (hpf_index)HEIGHT * WIDTH - 1; i >= 0; i -= 5)
        CHECK(HPF_GET(flat[i]) == (i % STEP ? 0 : i));
    for (hpf_index j = 0; j < WIDTH; j += 130)
        for (hpf_index i = 0; i < HEIGHT; i++)
            CHECK(HPF_GET(a[i][j]) == ((i * WIDTH + j) % STEP ? 0 : i * WIDTH + j));
    hpf_free(a);
}

static int compare_ints(const void *one, const void *other) {
    return *(const int *)one - *(const int *)other;
}

static void swap_ints(int *one, int *other) {
    const int kept = *one;
    *one = *other;
    *other = kept;
}

static void test_copy_ins(int layout) {
    static int plain[COUNT];
    int *a = create_mapped(layout, ROWS, COLUMNS, sizeof *a);
    for (int i = 0; i < COUNT; i++)
        HPF_SET(HPF_DIRECT, a[i], plain[i] = (int)pick(0, 9999));
    HPF_CALL(qsort(HPF_COPY_IN(qsort, 0, 0, 0, a + 3), COUNT - 5, sizeof *a, compare_ints));
    qsort(plain + 3, COUNT - 5, sizeof *a, compare_ints);
    CHECK(HPF_GET(a[3]) == plain[3]);

    for (size_t footprint = 0; footprint <= sizeof *a; footprint += sizeof *a) {
        HPF_CALL(swap_ints(HPF_COPY_IN(0, 0, footprint, 0, a + 7),
                           HPF_COPY_IN(0, 1, footprint, 0, a + COUNT - 1)));
        swap_ints(plain + 7, plain + COUNT - 1);
        check_twins(a, plain, sizeof plain);
    }
    /* During a copy-in, the program's own accessors see the same bytes as the callee. */
    CHECK(HPF_CALL((*HPF_COPY_IN(0, 0, 0, 0, a) = 77, HPF_UPDATE(HPF_DIRECT, a[0], +=, 1))) == 78);
    CHECK(HPF_GET(a[0]) == 78 && hpf_array_find(a)->copied_in == 0);

    const hpf_summary summary = {"swap_ints", "", (hpf_function)swap_ints, 0, 0, 2, "", ""};
    hpf_summaries_register(&summary, 1, &(hpf_reach_span){0});
    CHECK(HPF_CALL(HPF_COPY_IN(swap_ints, 1, 0, 0, a) == a && hpf_array_find(a)->copied_in == 0));
    CHECK(HPF_CALL(HPF_COPY_IN(swap_ints, 0, 0, 0, plain) == plain));
    hpf_free(a);
}

int main(void) {
    test_start();
    for (int layout = 0; layout < LAYOUT_COUNT; layout++) {
        test_random_operations(layout);
        test_copy_ins(layout);
    }
    if (HPF_PROCESSES) {
        test_versions();
        test_long_walks();
    }
    return 0;
}
