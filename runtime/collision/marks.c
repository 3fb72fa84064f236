/* Pages of marks, lists of them, and sending those to the processes that keep their words. */
#include "collision/marks.h"
#include "comm/comm.h"

enum { FIRST_HELD = 1024 };

hpf_mark_page *hpf_marks_add_page(hpf_marks *marks, uint64_t number) {
    if (marks->pool.count == marks->pages.count)
        HPF_PUSH(&marks->pool, hpf_new(1, sizeof(hpf_mark_page)));
    hpf_mark_page *added = marks->pool.items[marks->pages.count];
    added->number = number;
    hpf_hash_set(&marks->pages, number, added);
    return added;
}

void hpf_marks_add_all(hpf_marks *marks, const hpf_mark all[], size_t count, uint64_t *lowest) {
    for (size_t k = 0; k < count; k++)
        hpf_mark_compare(all[k], hpf_marks_find(marks, all[k].place / 2), lowest);
    for (size_t k = 0; k < count; k++)
        hpf_marks_find(marks, all[k].place / 2)[all[k].place % 2] |= all[k].bits;
}

void hpf_marks_compact(hpf_marks *marks) {
    hpf_mark *all = marks->held.items;
    const size_t count = marks->held.count;
    size_t kept = 0;
    HPF_SORT(&marks->held);
    for (size_t k = 0; k < count; k++)
        if (kept > 0 && all[kept - 1].place == all[k].place)
            all[kept - 1].bits |= all[k].bits;
        else
            all[kept++] = all[k];
    marks->held.count = kept;
    if (2 * kept >= count)
        HPF_RESERVE(&marks->held, count > 0 ? 4 * count : FIRST_HELD);
}

/* Empties the set. A word always goes to the same list. */
static void deal(hpf_marks *marks, hpf_mark_list lists[], int count) {
    for (size_t k = 0; k < marks->pages.count; k++) {
        hpf_mark_page *each = marks->pool.items[k];
        hpf_mark_list *list = &lists[(each->number * 0xd6e8feb86659fd93U >> 32) * (uint64_t)count >> 32];
        for (; each->used; each->used &= each->used - 1) {
            const uint64_t word = (uint64_t)__builtin_ctzll(each->used);
            for (uint64_t kind = 0; kind < 2; kind++) {
                if (each->words[word][kind])
                    HPF_PUSH(list, (hpf_mark){2 * (each->number * HPF_PAGE_WORDS + word) + kind,
                                              each->words[word][kind]});
                each->words[word][kind] = 0;
            }
        }
    }
    hpf_hash_clear(&marks->pages);
}

void hpf_marks_merge(hpf_marks *directory, hpf_marks *marks, bool is_divided, uint64_t *lowest) {
    const int processes = is_divided ? hpf_process_count() : 1;
    HPF_AUTO hpf_mark_list *lists = hpf_new((size_t)processes, sizeof *lists);
    deal(marks, lists, processes);
    if (is_divided) {
        hpf_all_to_all all = {0};
        for (int p = 0; p < processes; p++)
            hpf_all_to_all_add(&all, lists[p].items, lists[p].count * sizeof(hpf_mark));
        hpf_all_to_all_start(&all);
        for (int p = 0; p < processes; p++)
            hpf_marks_add_all(directory, hpf_all_to_all_take(&all, p, NULL),
                              all.in.items[p] / sizeof(hpf_mark), lowest);
        hpf_all_to_all_end(&all);
    } else {
        hpf_marks_add_all(directory, lists->items, lists->count, lowest);
    }
    for (int p = 0; p < processes; p++)
        HPF_FREE(&lists[p]);
}

void hpf_marks_destroy(hpf_marks *marks) {
    HPF_EACH(page, &marks->pool)
        free(*page);
    hpf_hash_clear(&marks->pages);
    HPF_FREE(&marks->pool);
    HPF_FREE(&marks->held);
}
