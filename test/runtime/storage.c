// Storage is given back from the front in whole huge pages, so the kernel finds no remnant to fill up again.
// LAYOUTS: serial mpi:1
#include "sections.h"
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20, SMALLEST_PAGE = 4 << 10 };

static bool holds_memory(char *huge_page) {
    unsigned char resident[HUGE_PAGE / SMALLEST_PAGE];
    CHECK(mincore(huge_page, HUGE_PAGE, resident) == 0);
    for (int page = 0; page < HUGE_PAGE / getpagesize(); page++)
        if (resident[page] & 1)
            return true;
    return false;
}

static void check_discard(size_t size, size_t step) {
    char *storage = hpf_storage_create(size);
    CHECK(storage);
    memset(storage, 7, size);
    size_t offset = (uintptr_t)storage % HUGE_PAGE;
    for (size_t to = step; to < size; to += step) {
        hpf_storage_discard(storage, to - step, to);
        CHECK(storage[to] == 7 && memcmp(storage + to, storage + to + 1, size - to - 1) == 0);
        for (size_t at = 0; to >= HUGE_PAGE && at + HUGE_PAGE <= offset + to; at += HUGE_PAGE)
            CHECK(!holds_memory(storage - offset + at));
    }
    hpf_storage_destroy(storage, size);
}

int main(void) {
    test_start();
    check_discard(900000, 100001);
    check_discard(13000000, 700001);
    check_discard(13000000, HUGE_PAGE);
    check_discard(13000000, 4200001);
    return 0;
}
