/* Pages of marks, and lists of them. */
#include "collision/marks.h"
#include "process/process.h"
#include <stdlib.h>

enum { FIRST_HELD = 1024 };

static hpf_mark_page **pages_of(const hpf_marks *marks) { return (hpf_mark_page **)marks->pool.bytes; }

hpf_mark_page *hpf_marks_add_page(hpf_marks *marks, uint64_t number) {
    if (marks->pool.size == marks->pages.count * sizeof(void *))
        *(void **)hpf_buffer_extend(&marks->pool, sizeof(void *)) = hpf_new(1, sizeof(hpf_mark_page));
    hpf_mark_page *added = pages_of(marks)[marks->pages.count];
    added->number = number;
    hpf_hash_set(&marks->pages, number, added);
    return added;
}

void hpf_marks_add_all(hpf_marks *marks, const hpf_buffer *list, uint64_t *lowest) {
    const hpf_mark *all = (const hpf_mark *)list->bytes;
    const size_t count = list->size / sizeof *all;
    for (size_t k = 0; k < count; k++)
        hpf_mark_compare(all[k], hpf_marks_find(marks, all[k].place / 2), lowest);
    for (size_t k = 0; k < count; k++)
        hpf_marks_find(marks, all[k].place / 2)[all[k].place % 2] |= all[k].bits;
}

static int by_place(const void *one, const void *other) {
    const uint64_t a = ((const hpf_mark *)one)->place, b = ((const hpf_mark *)other)->place;
    return (a > b) - (a < b);
}

void hpf_marks_compact(hpf_marks *marks) {
    hpf_mark *all = (hpf_mark *)marks->held.bytes;
    const size_t count = marks->held.size / sizeof *all;
    size_t kept = 0;
    if (count > 0)
        qsort(all, count, sizeof *all, by_place);
    for (size_t k = 0; k < count; k++)
        if (kept > 0 && all[kept - 1].place == all[k].place)
            all[kept - 1].bits |= all[k].bits;
        else
            all[kept++] = all[k];
    marks->held.size = kept * sizeof *all;
    if (2 * kept >= count)
        hpf_buffer_reserve(&marks->held, (count > 0 ? 4 * count : FIRST_HELD) * sizeof *all);
}

void hpf_marks_deal(hpf_marks *marks, hpf_buffer lists[], int count) {
    for (size_t k = 0; k < marks->pages.count; k++) {
        hpf_mark_page *each = pages_of(marks)[k];
        hpf_buffer *list = &lists[(each->number * 0xd6e8feb86659fd93U >> 32) * (uint64_t)count >> 32];
        for (; each->used; each->used &= each->used - 1) {
            const uint64_t word = (uint64_t)__builtin_ctzll(each->used);
            for (uint64_t kind = 0; kind < 2; kind++) {
                if (each->words[word][kind])
                    *(hpf_mark *)hpf_buffer_extend(list, sizeof(hpf_mark)) = (hpf_mark){
                        2 * (each->number * HPF_PAGE_WORDS + word) + kind, each->words[word][kind]};
                each->words[word][kind] = 0;
            }
        }
    }
    hpf_hash_clear(&marks->pages);
}

void hpf_marks_destroy(hpf_marks *marks) {
    for (size_t k = 0; k < marks->pool.size / sizeof(void *); k++)
        free(pages_of(marks)[k]);
    hpf_hash_clear(&marks->pages);
    hpf_buffer_destroy(&marks->pool);
    hpf_buffer_destroy(&marks->held);
}
