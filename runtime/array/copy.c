/* Moving pages between the states stale, valid and dirty. */
#include "array/copy.h"
#include "array/acquire.h"
#include <sys/mman.h>

enum {
    MIXED_PART = 1 << 20,  /* bytes of several owners that are combined at once */
    DIRTY_UNIT = 64 << 10, /* bytes that an accessor's store makes dirty */
    MOST_DIRTY_UNITS = 16,
    MOST_WASTE = 7,
    GRANULES = 16, /* that an array is fetched in, if their size then lies between the next two */
    LEAST_GRANULE = 64 << 10,
    GREATEST_GRANULE = 2 << 20
};

static TAILQ_HEAD(, hpf_plain_copy) copies = TAILQ_HEAD_INITIALIZER(copies);

static size_t size_of(hpf_range range) { return (size_t)(range.end - range.begin); }

hpf_plain_copy *hpf_copy_of(hpf_array *array) {
    if (!array->copy) {
        array->copy = hpf_new(1, sizeof *array->copy);
        array->copy->array = array;
        array->copy->version = array->version;
        TAILQ_INSERT_TAIL(&copies, array->copy, by_use);
    }
    return array->copy;
}

hpf_plain_copy *hpf_copy_oldest(void) { return TAILQ_FIRST(&copies); }

hpf_range hpf_copy_pages(const hpf_array *array, hpf_range bytes) {
    static hpf_index page;
    if (!page)
        page = (hpf_index)hpf_page_size();
    bytes = hpf_range_meet(bytes, (hpf_range){0, (hpf_index)array->size});
    return hpf_range_is_empty(bytes) ? (hpf_range){0, 0}
                                     : (hpf_range){bytes.begin & -page, (bytes.end + page - 1) & -page};
}

hpf_range hpf_copy_pages_around(const hpf_array *array, hpf_range bytes) {
    hpf_index granule = LEAST_GRANULE;
    while (granule < GREATEST_GRANULE && granule * GRANULES < (hpf_index)array->size)
        granule *= 2;
    bytes = hpf_range_meet(bytes, (hpf_range){0, (hpf_index)array->size});
    /* Aligned by address, so that the greatest are huge pages. */
    const hpf_index lead = (hpf_index)array->address & (granule - 1);
    if (!hpf_range_is_empty(bytes))
        bytes = (hpf_range){((lead + bytes.begin) & -granule) - lead,
                            ((lead + bytes.end + granule - 1) & -granule) - lead};
    return hpf_copy_pages(array, bytes);
}

static void protect(const hpf_array *array, hpf_range pages, int access) {
    if (mprotect(array->address + pages.begin, size_of(pages), access) != 0)
        hpf_fail_alone(&array->site, "out of memory for a copy of %zu bytes of '%s'", size_of(pages),
                       array->name);
}

/* The bytes of the pages that are the array's. */
static hpf_range inside(const hpf_array *array, hpf_range pages) {
    return (hpf_range){pages.begin, hpf_min(pages.end, (hpf_index)array->size)};
}

/* All owners first put their long stretches in place, at the same time, and then send them in turn. */
static void fetch(const hpf_array *array, hpf_range bytes) {
    for (int sends = 0; sends < 2; sends++)
        for (size_t offset = (size_t)bytes.begin, size; offset < (size_t)bytes.end; offset += size) {
            const hpf_stretch stretch = hpf_share_locate(array, offset);
            const size_t left = (size_t)bytes.end - offset;
            const bool is_long = stretch.after >= hpf_least(HPF_LONG_STRETCH, left);
            char *const place = array->address + offset;
            size = hpf_least(is_long ? stretch.after : MIXED_PART, left);
            if (!sends && is_long)
                hpf_image_copy(array, offset, HPF_FROM_SECTION, place, size);
            else if (is_long)
                hpf_broadcast(place, size, stretch.owner);
            else if (sends)
                hpf_shares_read(array, offset, place, size, true);
        }
}

static void make_valid(hpf_plain_copy *copy, hpf_range pages, bool writes) {
    const hpf_array *array = copy->array;
    const hpf_index fresh = hpf_intervals_missing(&copy->backed, pages);
    const bool has_its_zeros = array->is_blank && (size_t)fresh == size_of(pages);
    protect(array, pages, PROT_READ | PROT_WRITE);
    if (fresh > 0)
        hpf_memory_advise(array->address + pages.begin, size_of(pages));
    if (fresh > 0 && !has_its_zeros) /* otherwise each receiver's page faults would hold up the sender */
        madvise(array->address + pages.begin, size_of(pages), MADV_POPULATE_WRITE);
    if (!has_its_zeros)
        fetch(array, inside(array, pages));
    if (!writes)
        protect(array, pages, PROT_READ);
    copy->memory += fresh;
    hpf_intervals_add(&copy->backed, pages);
    hpf_intervals_add(&copy->valid, pages);
    if (writes)
        hpf_intervals_add(&copy->dirty, pages);
}

static void make_dirty(hpf_plain_copy *copy, hpf_range pages) {
    for (hpf_range gap; !hpf_range_is_empty(gap = hpf_intervals_gap(&copy->dirty, pages));) {
        protect(copy->array, gap, PROT_READ | PROT_WRITE);
        hpf_intervals_add(&copy->dirty, gap);
    }
}

void hpf_copy_fetch(hpf_array *array, hpf_range pages, bool writes) {
    hpf_plain_copy *copy = hpf_copy_of(array);
    copy->idle = 0;
    TAILQ_REMOVE(&copies, copy, by_use);
    TAILQ_INSERT_TAIL(&copies, copy, by_use);
    HPF_KEEP_ERRNO;
    for (hpf_range gap; !hpf_range_is_empty(gap = hpf_intervals_gap(&copy->valid, pages));) {
        hpf_revoke_bytes();
        make_valid(copy, gap, writes);
    }
    if (writes)
        make_dirty(copy, pages);
}

bool hpf_copy_reach(hpf_array *array, size_t offset, bool writes, hpf_range *around) {
    hpf_plain_copy *copy = array->copy;
    hpf_range valid;
    const bool is_valid = hpf_intervals_around(&copy->valid, (hpf_index)offset, &valid);
    *around = valid;
    if (is_valid && writes && !hpf_intervals_around(&copy->dirty, (hpf_index)offset, around)) {
        const hpf_index unit = (hpf_index)offset & -DIRTY_UNIT;
        *around = copy->dirty.count < MOST_DIRTY_UNITS
                      ? hpf_range_meet(valid, (hpf_range){unit, unit + DIRTY_UNIT})
                      : valid;
        make_dirty(copy, *around);
    }
    *around = hpf_range_meet(*around, (hpf_range){0, (hpf_index)array->size});
    return is_valid;
}

bool hpf_copy_overlaps(const hpf_array *array, hpf_range bytes) {
    return array->copy && !hpf_range_is_empty(hpf_intervals_part(&array->copy->valid, bytes));
}

void hpf_copy_write_back(hpf_plain_copy *copy, hpf_range pages) {
    hpf_array *array = copy->array;
    for (hpf_range part; !hpf_range_is_empty(part = hpf_intervals_part(&copy->dirty, pages));) {
        hpf_image_copy(array, (size_t)part.begin, HPF_TO_SECTION, array->address + part.begin,
                       size_of(inside(array, part)));
        protect(array, part, PROT_READ);
        hpf_intervals_remove(&copy->dirty, part);
        hpf_commit(array);
    }
}

void hpf_copy_evict(hpf_array *array, hpf_range pages) {
    hpf_plain_copy *copy = array->copy;
    HPF_KEEP_ERRNO;
    hpf_copy_write_back(copy, pages);
    for (hpf_range part; !hpf_range_is_empty(part = hpf_intervals_part(&copy->backed, pages));) {
        hpf_arena_discard(array, (size_t)part.begin, size_of(part));
        hpf_intervals_remove(&copy->backed, part);
        hpf_intervals_remove(&copy->valid, part);
        copy->memory -= part.end - part.begin;
        hpf_revoke_bytes();
    }
    copy->is_earned &= copy->memory > 0;
}

void hpf_copy_invalidate(hpf_plain_copy *copy, hpf_range bytes) {
    hpf_array *array = copy->array;
    bool lost = false;
    hpf_range pages = hpf_copy_pages(array, bytes);
    for (hpf_range clean; !hpf_range_is_empty(clean = hpf_intervals_gap(&copy->dirty, pages));
         pages.begin = clean.end)
        for (hpf_range part; !hpf_range_is_empty(part = hpf_intervals_part(&copy->valid, clean));) {
            lost = true;
            /* A large copy keeps its memory only once it has proved to be wanted again and again. */
            if (copy->is_earned && copy->losses == 0) {
                hpf_copy_evict(array, part);
            } else {
                protect(array, part, PROT_NONE);
                hpf_intervals_remove(&copy->valid, part);
            }
        }
    if (!lost)
        return;
    copy->waste = copy->demand > 0 && copy->losses >= HPF_LOSSES_BEFORE_DEFENSE
                      ? (int)hpf_min(copy->waste + 1, MOST_WASTE)
                      : 0;
    copy->losses += copy->losses < HPF_LOSSES_BEFORE_DEFENSE;
    copy->demand = 0;
    hpf_revoke_bytes();
}

void hpf_copy_destroy(hpf_array *array) {
    hpf_plain_copy *copy = array->copy;
    if (!copy)
        return;
    HPF_FREE(&copy->dirty);
    hpf_copy_evict(array, HPF_ALL_BYTES);
    HPF_FREE(&copy->valid);
    HPF_FREE(&copy->backed);
    TAILQ_REMOVE(&copies, copy, by_use);
    free(copy);
    array->copy = NULL;
}
