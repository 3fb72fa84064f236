/* Real memory for arrays, sections and buffers.
 *
 * Large blocks lie on huge pages, where equal offsets mean equal cache sets at every level. So successive
 * blocks start at different offsets, or the streams of a loop over equal arrays would evict each other. */
#include "base/base.h"
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    CACHE_LINE = 64,
    LARGE = 1 << 20,
    HUGE_PAGE = 2 << 20,
    OFFSET_COUNT = 16,
    OFFSET_UNIT = 141 * CACHE_LINE /* differs within a page and in the page number */
};

static atomic_uint large_blocks;

size_t hpf_page_size(void) { return (size_t)getpagesize(); }

/* The whole pages within the memory: returns their size. */
static size_t inner_pages(const void *memory, size_t size, char **pages) {
    size_t page = hpf_page_size(), lead = hpf_round_up((uintptr_t)memory, page) - (uintptr_t)memory;
    *pages = (char *)memory + lead;
    return (size - lead) / page * page;
}

void hpf_memory_advise(const void *memory, size_t size) {
    if (size < HUGE_PAGE)
        return;
    char *pages;
    size_t length = inner_pages(memory, size, &pages);
    madvise(pages, length, MADV_HUGEPAGE);
}

void hpf_memory_clear(void *memory, size_t size) {
    char *pages = memory;
    size_t length = size < LARGE / 8 ? 0 : inner_pages(memory, size, &pages);
    if (length == 0 || madvise(pages, length, MADV_DONTNEED) != 0) {
        memset(memory, 0, size);
        return;
    }
    size_t lead = (size_t)(pages - (char *)memory);
    memset(memory, 0, lead);
    memset(pages + length, 0, size - lead - length);
}

void *hpf_memory_create(size_t alignment, size_t size) {
    /* malloc starts a large block just after a page boundary, so the alignment is also its offset. */
    size_t least = size < LARGE ? CACHE_LINE : (size_t)CACHE_LINE << large_blocks++ % 7;
    void *memory;
    if (posix_memalign(&memory, alignment > least ? alignment : least, size + (size == 0)) != 0)
        return NULL;
    hpf_memory_advise(memory, size);
    return memory;
}

static void *map_large(size_t size, bool is_sparse) {
    size_t offset = (size_t)(large_blocks++ % OFFSET_COUNT) * OFFSET_UNIT;
    size_t length = hpf_round_up(offset + size, hpf_page_size());
    char *room = mmap(NULL, length + HUGE_PAGE, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | (is_sparse ? MAP_NORESERVE : 0), -1, 0);
    if (room == MAP_FAILED)
        return NULL;
    size_t lead = hpf_round_up((uintptr_t)room, HUGE_PAGE) - (uintptr_t)room;
    if (lead > 0)
        munmap(room, lead);
    munmap(room + lead + length, HUGE_PAGE - lead);
    if (is_sparse)
        madvise(room + lead, length, MADV_NOHUGEPAGE);
    else
        hpf_memory_advise(room + lead, length);
    return room + lead + offset;
}

void *hpf_storage_create(size_t size) {
    HPF_KEEP_ERRNO;
    void *storage = NULL;
    if (size < LARGE) {
        storage = hpf_memory_create(CACHE_LINE, size);
        if (storage)
            memset(storage, 0, size);
    } else if (size <= PTRDIFF_MAX) {
        storage = map_large(size, false);
    }
    return storage;
}

void *hpf_storage_create_sparse(size_t size) {
    HPF_KEEP_ERRNO;
    return size < LARGE || size > PTRDIFF_MAX ? hpf_storage_create(size) : map_large(size, true);
}

void *hpf_storage_require(size_t size, const char *what) {
    void *storage = hpf_storage_create(size);
    if (!storage)
        hpf_fail_alone(NULL, "out of memory for %s of %zu bytes", what, size);
    return storage;
}

/* Only whole huge pages go: the kernel may at any time fill up one of which a small page is left. */
void hpf_storage_discard(void *storage, size_t from, size_t to) {
    if (to < LARGE)
        return;
    size_t offset = (uintptr_t)storage % HUGE_PAGE;
    size_t first = (offset + from) / HUGE_PAGE, end = (offset + to) / HUGE_PAGE;
    if (first < end)
        madvise((char *)storage - offset + first * HUGE_PAGE, (end - first) * HUGE_PAGE, MADV_DONTNEED);
}

void hpf_storage_destroy(void *storage, size_t size) {
    if (size < LARGE || !storage) {
        free(storage);
        return;
    }
    size_t offset = (uintptr_t)storage % HUGE_PAGE;
    munmap((char *)storage - offset, offset + size);
}
