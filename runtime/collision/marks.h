/* The memory that one thread's iterations have stored and read in a round: two sparse sets of grains, 64 to a
 * word. An iteration may touch a grain often, so its marks can be held back until it ends. */
#ifndef HPF_COLLISION_MARKS_H
#define HPF_COLLISION_MARKS_H

#include "base/hash.h"
#include "base/vector.h"
#include <hpf/collision.h>

/* The grain of a collision, if there is none. */
#define HPF_NO_GRAIN UINT64_MAX

/* Pages are 1 KiB, so the set of a dense array is a bitmap that stays in the cache. */
enum { HPF_PAGE_WORDS = 64 };

typedef struct {
    uint64_t number;
    uint64_t used;                     /* a bit for each word that is not empty */
    uint64_t words[HPF_PAGE_WORDS][2]; /* read, stored */
} hpf_mark_page;

typedef struct {
    uint64_t place; /* twice the number of the word, plus 1 for stores */
    uint64_t bits;
} hpf_mark;

typedef HPF_VECTOR(hpf_mark) hpf_mark_list;

/* All zeros is the empty set. */
typedef struct {
    hpf_hash pages;
    HPF_VECTOR(hpf_mark_page *) pool; /* those in use, and then cleared ones */
    hpf_mark_list held;
} hpf_marks;

hpf_mark_page *hpf_marks_add_page(hpf_marks *marks, uint64_t number);

/* The word's pair of sets. */
static inline uint64_t *hpf_marks_find(hpf_marks *marks, uint64_t word) {
    hpf_mark_page *page = hpf_hash_find(&marks->pages, word / HPF_PAGE_WORDS);
    if (__builtin_expect(!page, 0))
        page = hpf_marks_add_page(marks, word / HPF_PAGE_WORDS);
    page->used |= (uint64_t)1 << word % HPF_PAGE_WORDS;
    return page->words[word % HPF_PAGE_WORDS];
}

/* Lowers `lowest` to the first grain that one of the two stores and the other touches. */
static inline void hpf_mark_compare(hpf_mark mark, const uint64_t known[2], uint64_t *lowest) {
    const uint64_t both = mark.bits & (known[1] | known[mark.place % 2 == 0]);
    if (__builtin_expect(both != 0, 0) && mark.place / 2 * 64 + (uint64_t)__builtin_ctzll(both) < *lowest)
        *lowest = mark.place / 2 * 64 + (uint64_t)__builtin_ctzll(both);
}

/* Compares a mark with the set, and adds it. */
static inline void hpf_marks_add(hpf_marks *marks, hpf_mark mark, uint64_t *lowest) {
    uint64_t *known = hpf_marks_find(marks, mark.place / 2);
    hpf_mark_compare(mark, known, lowest);
    known[mark.place % 2] |= mark.bits;
}

/* Joins the held marks of each word, and makes room for more. */
void hpf_marks_compact(hpf_marks *marks);

static inline void hpf_marks_hold(hpf_marks *marks, hpf_mark mark) {
    if (marks->held.count == marks->held.capacity)
        hpf_marks_compact(marks);
    marks->held.items[marks->held.count++] = mark;
}

/* Compares marks with the set, but not with each other, and adds them. */
void hpf_marks_add_all(hpf_marks *marks, const hpf_mark all[], size_t count, uint64_t *lowest);

/* Whether the round should end, to bound the memory. */
static inline bool hpf_marks_are_full(const hpf_marks *marks) { return marks->pages.count >= 12 << 10; }

/* After each round, a thread's marks go to a directory, in which every word has one process. Empties the set
 * into this process's part, and lowers `lowest` where they collide there. With `is_divided` it is collective;
 * otherwise each process has a whole directory of its own. */
void hpf_marks_merge(hpf_marks *directory, hpf_marks *marks, bool is_divided, uint64_t *lowest);
void hpf_marks_destroy(hpf_marks *marks);

/* witness.c. The iterations that collide at one place, and the warning about them. */

typedef struct {
    bool exists;
    int reference;
    hpf_index iteration;
} hpf_witness;

/* All zeros before the place is touched. */
typedef struct {
    hpf_witness first, second; /* of different iterations */
    hpf_witness store;         /* the first */
} hpf_witnesses;

/* Takes them in the order of the iterations. Returns whether the collision is now explained. */
bool hpf_witnesses_add(hpf_witnesses *to, const hpf_collision_test *test, hpf_witness witness);
/* The same for those of later iterations. */
void hpf_witnesses_append(hpf_witnesses *to, const hpf_collision_test *test, const hpf_witnesses *later);

/* Collective. Takes those of all processes together, and warns. */
void hpf_witnesses_report(const hpf_witnesses *own, const hpf_collision_test *test, uintptr_t address);

#endif
