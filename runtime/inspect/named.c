/* The elements that an inspector names outside its process's own. */
#include "inspect/inspection.h"

enum { WORD = 64, WORDS = 64, PAGE = WORDS * WORD };

typedef struct hpf_named_page {
    hpf_index first;
    uint64_t bits[WORDS];
} page;

static page *page_of(hpf_named *set, hpf_index element) {
    const hpf_index first = element & -PAGE;
    if (set->latest && set->latest->first == first)
        return set->latest;
    if (!(set->latest = hpf_hash_find(&set->pages, (uint64_t)first))) {
        set->latest = hpf_new(1, sizeof(page));
        set->latest->first = first;
        hpf_hash_add(&set->pages, (uint64_t)first, set->latest);
    }
    return set->latest;
}

void hpf_named_add(hpf_named *set, hpf_range range) {
    for (hpf_index at = range.begin, count; at < range.end; at += count) {
        count = hpf_min(range.end - at, WORD - (at & (WORD - 1)));
        page_of(set, at)->bits[(size_t)at / WORD % WORDS] |= UINT64_MAX >> (WORD - count)
                                                                               << (at & (WORD - 1));
    }
}

static void list_word(uint64_t bits, hpf_index first, hpf_ranges *to) {
    while (bits) {
        const int begin = __builtin_ctzll(bits);
        const uint64_t carried = bits + ((uint64_t)1 << begin); /* clears the lowest run of ones */
        const hpf_range run = {first + begin, first + (carried ? __builtin_ctzll(carried) : WORD)};
        if (to->count > 0 && to->items[to->count - 1].end == run.begin)
            to->items[to->count - 1].end = run.end;
        else
            HPF_PUSH(to, run);
        bits &= carried;
    }
}

void hpf_named_list(const hpf_named *set, hpf_ranges *to) {
    HPF_AUTO hpf_ranges used = {0};
    for (size_t k = 0; k < set->pages.capacity; k++)
        if (set->pages.entries[k].value)
            HPF_PUSH(&used, (hpf_range){(hpf_index)set->pages.entries[k].key,
                                        (hpf_index)set->pages.entries[k].key + PAGE});
    hpf_ranges_unite(&used);
    HPF_EACH(pages, &used)
        for (hpf_index first = pages->begin; first < pages->end; first += PAGE) {
            const page *each = hpf_hash_find(&set->pages, (uint64_t)first);
            for (hpf_index word = 0; word < WORDS; word++)
                list_word(each->bits[word], first + word * WORD, to);
        }
}

void hpf_named_clear(hpf_named *set) {
    for (size_t k = 0; k < set->pages.capacity; k++)
        free(set->pages.entries[k].value);
    hpf_hash_clear(&set->pages);
    set->latest = NULL;
}
