/* A window moves up through the address space. For each of its positions, the stores that fall inside are
 * drawn into a table of cells, and the reads are looked up there. Walks wait in a heap for the next position
 * that concerns them. */
#include "check/trace.h"
#include "comm/comm.h"

enum { CELL_BITS = 12, LARGEST_CELL_BITS = 4, MOST_SPANS = 16, SPAN_GAP = 256 };

/* A walk, of whose accesses the `done` lowest lie below the window. */
typedef struct {
    const hpf_walk *walk;
    uintptr_t window;
    uint32_t done;
    int process;
} cursor;

typedef struct {
    hpf_touch touch;
    size_t turn; /* the cell is empty unless this is the search's */
} cell;

typedef struct {
    uintptr_t begin, end;
} span;

typedef struct {
    const hpf_claim *claim;
    int cell_bits; /* every access starts and ends between cells */
    cell *cells;
    size_t turn;
    /* Together, they cover all stores. */
    span spans[MOST_SPANS];
    int span_count;
    /* The heap, and right behind it the cursors that were taken out for the present window. */
    cursor *cursors;
    size_t waiting, taken;
    hpf_overlap *result;
} search;

static size_t distance_of(const hpf_walk *walk) { return (size_t)labs(walk->stride); }

static uintptr_t lowest_of(const hpf_walk *walk) {
    return walk->address - (walk->stride < 0 ? (walk->count - 1) * distance_of(walk) : 0);
}

static span span_of(const hpf_walk *walk) {
    return (span){lowest_of(walk), lowest_of(walk) + (walk->count - 1) * distance_of(walk) + walk->size};
}

static size_t gap_between(span one, span other) {
    if (one.end <= other.begin)
        return other.begin - one.end + 1;
    return other.end <= one.begin ? one.begin - other.end + 1 : 0;
}

static void cover(search *s, span more) {
    span *nearest = NULL;
    for (span *old = s->spans; old < s->spans + s->span_count; old++)
        if (!nearest || gap_between(*old, more) < gap_between(*nearest, more))
            nearest = old;
    if (!nearest || (gap_between(*nearest, more) > SPAN_GAP && s->span_count < MOST_SPANS))
        s->spans[s->span_count++] = more;
    else
        *nearest = (span){more.begin < nearest->begin ? more.begin : nearest->begin,
                          more.end > nearest->end ? more.end : nearest->end};
}

static bool is_covered(const search *s, span some) {
    for (int k = 0; k < s->span_count; k++)
        if (gap_between(s->spans[k], some) == 0)
            return true;
    return false;
}

/* The statements of a forall do not concern each other, so each is searched by itself. */
static bool precedes(const cursor *one, const cursor *other) {
    if (one->walk->statement != other->walk->statement)
        return one->walk->statement < other->walk->statement;
    return one->window < other->window;
}

static void push(search *s, cursor added) {
    size_t at = s->waiting++;
    for (; at > 0 && precedes(&added, &s->cursors[(at - 1) / 2]); at = (at - 1) / 2)
        s->cursors[at] = s->cursors[(at - 1) / 2];
    s->cursors[at] = added;
}

static void take_first(search *s) {
    cursor *heap = s->cursors;
    const cursor last = heap[--s->waiting];
    heap[s->waiting] = heap[0];
    s->taken++;
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < s->waiting; at = child) {
        child += child + 1 < s->waiting && precedes(&heap[child + 1], &heap[child]);
        if (!precedes(&heap[child], &last))
            break;
        heap[at] = heap[child];
    }
    if (s->waiting > 0)
        heap[at] = last;
}

static bool are_in_conflict(search *s, hpf_touch one, hpf_touch other, uintptr_t address) {
    const int depth = one.walk->depth < other.walk->depth ? one.walk->depth : other.walk->depth;
    for (int level = 0; level < depth; level++) {
        const hpf_index first = hpf_walk_index(one.walk, one.k, level),
                        second = hpf_walk_index(other.walk, other.k, level);
        if (first == second)
            continue;
        if (!(s->claim->hpf_flags & HPF_CLAIM_FORALL) && !s->claim->hpf_lines[level])
            return false;
        if (one.process != hpf_process_rank() && other.process != hpf_process_rank())
            return false;
        *s->result =
            (hpf_overlap){{first < second ? one : other, first < second ? other : one}, address, level};
        return true;
    }
    return false;
}

/* Goes through the cursor's accesses in the window. Returns the address of a conflict, or the window's end.
 */
static uintptr_t visit(search *s, const cursor *at, span window) {
    const hpf_walk *walk = at->walk;
    const size_t distance = distance_of(walk);
    uintptr_t address = lowest_of(walk) + at->done * distance;
    for (uint32_t n = at->done; n < walk->count && address < window.end; n++, address += distance) {
        const hpf_touch touch = {walk, walk->stride < 0 ? walk->count - 1 - n : n, at->process};
        const uintptr_t end = address + walk->size < window.end ? address + walk->size : window.end;
        for (uintptr_t byte = address > window.begin ? address : window.begin; byte < end;
             byte += (size_t)1 << s->cell_bits) {
            cell *here = &s->cells[(byte - window.begin) >> s->cell_bits];
            if (here->turn != s->turn) {
                if (walk->kind != HPF_WALK_READ)
                    *here = (cell){touch, s->turn};
            } else if (are_in_conflict(s, here->touch, touch, byte)) {
                return byte;
            }
        }
    }
    return window.end;
}

/* Moves the cursor past the window, and back into the heap unless that was its last. */
static void advance(search *s, cursor at, span window) {
    const hpf_walk *walk = at.walk;
    const size_t distance = distance_of(walk);
    const uintptr_t lowest = lowest_of(walk);
    if (span_of(walk).end <= window.end)
        return;
    if (lowest + walk->size <= window.end)
        at.done = (uint32_t)((window.end - lowest - walk->size) / distance + 1);
    const uintptr_t next = lowest + at.done * distance;
    at.window = (next > window.end ? next : window.end) >> (s->cell_bits + CELL_BITS);
    push(s, at);
}

static bool search_window(search *s) {
    const cursor first = s->cursors[0];
    const int bits = s->cell_bits + CELL_BITS;
    const span window = {first.window << bits, (first.window + 1) << bits};
    bool has_store = false, has_own = false;
    for (s->taken = 0; s->waiting > 0 && !precedes(&first, &s->cursors[0]); take_first(s)) {
        has_store |= s->cursors[0].walk->kind == HPF_WALK_WRITE;
        has_own |= s->cursors[0].process == hpf_process_rank();
    }
    const cursor *taken = s->cursors + s->waiting;
    span clean = window;
    s->turn++;
    for (int kind = HPF_WALK_PRIVATE; has_store && has_own && kind <= HPF_WALK_READ; kind++)
        for (size_t k = s->taken; k-- > 0;)
            if (taken[k].walk->kind == kind)
                clean.end = visit(s, &taken[k], clean);
    if (clean.end < window.end)
        return true;
    for (size_t k = 0; k < s->taken; k++)
        advance(s, taken[k], window);
    return false;
}

#define FOR_EACH_WALK(walk, list)                                                                            \
    for (const hpf_walk_list *list = lists; list < lists + count; list++)                                    \
        for (const hpf_walk *walk = (const hpf_walk *)list->bytes;                                           \
             (uintptr_t)walk - (uintptr_t)list->bytes < list->size;                                          \
             walk = (const hpf_walk *)((const char *)walk + hpf_walk_size(claim)))

bool hpf_overlap_find(const hpf_claim *claim, const hpf_walk_list lists[], int count, hpf_overlap *result) {
    static _Thread_local cell *cells;
    static _Thread_local size_t turn;
    search s = {.claim = claim, .turn = turn, .result = result};
    FOR_EACH_WALK(walk, list)
    if (walk->kind == HPF_WALK_WRITE)
        cover(&s, span_of(walk));
    size_t total = 0, edges = 1 << LARGEST_CELL_BITS;
    FOR_EACH_WALK(walk, list)
    if (is_covered(&s, span_of(walk))) {
        edges |= walk->address | distance_of(walk) | walk->size;
        total++;
    }
    if (total == 0)
        return false;
    s.cells = cells = cells ? cells : hpf_new(1 << CELL_BITS, sizeof *cells);
    s.cell_bits = __builtin_ctzl(edges);
    s.cursors = hpf_resize(NULL, total, sizeof *s.cursors);
    FOR_EACH_WALK(walk, list)
    if (is_covered(&s, span_of(walk)))
        push(&s, (cursor){walk, lowest_of(walk) >> (s.cell_bits + CELL_BITS), 0, list->process});
    bool found = false;
    while (s.waiting > 0 && !found)
        found = search_window(&s);
    turn = s.turn;
    free(s.cursors);
    return found;
}
