/* Moving the elements of pieces to and from buffers, and between pieces. */
#include "comm/schedule.h"
#include "numeric/types.h"

size_t hpf_piece_size(const hpf_piece *piece) {
    size_t size = piece->element;
    for (int axis = 0; axis < piece->rank; axis++)
        size *= (size_t)hpf_runs_size(&piece->axes[axis]);
    HPF_EACH(bytes, &piece->stretches)
        size += (size_t)(bytes->end - bytes->begin);
    return size;
}

void hpf_piece_destroy(hpf_piece *piece) {
    hpf_runs_destroy(piece->axes, piece->rank);
    HPF_FREE(&piece->stretches);
}

/* Whether an axis has positions, each `stride` after the one before. */
static bool is_dense(const hpf_runs *axis, hpf_index stride) {
    for (size_t i = 0; i < axis->count; i++) {
        const hpf_run *run = &axis->items[i];
        if ((run->count > 1 && run->local_step != stride) ||
            (i > 0 && run->local != run[-1].local + run[-1].count * stride))
            return false;
    }
    return axis->count > 0;
}

/* The last axes of a piece often form one stretch of memory, which then moves as one wide element. Returns
 * how many axes come before those, at least `least`, with the stretch's offset and width in bytes. */
static int outer_rank(const hpf_piece *piece, int least, ptrdiff_t *offset, size_t *width) {
    int rank = piece->rank;
    hpf_index start = 0, count = 1;
    for (; rank > least && is_dense(&piece->axes[rank - 1], count); rank--) {
        start += piece->axes[rank - 1].items[0].local;
        count *= hpf_runs_size(&piece->axes[rank - 1]);
    }
    *offset = start * (ptrdiff_t)piece->element;
    *width = (size_t)count * piece->element;
    return rank;
}

bool hpf_piece_is_contiguous(const hpf_piece *piece, ptrdiff_t *offset) {
    size_t width;
    if (piece->stretches.count == 0)
        return outer_rank(piece, 0, offset, &width) == 0;
    *offset = piece->stretches.items->begin;
    return piece->stretches.count == 1;
}

/* `count` items of `width` bytes, which lie the steps apart. The `original`, if any, lies as `from` does. */
typedef struct {
    char *to;
    const char *from, *original;
    ptrdiff_t to_step, from_step;
    hpf_index count;
} stretch;

HPF_INLINE void store_changes(char *restrict to, const char *restrict from, const char *restrict original,
                              size_t size) {
    typedef signed char bytes __attribute__((vector_size(16), aligned(1), may_alias));
    size_t i = 0;
    for (; i + sizeof(bytes) <= size; i += sizeof(bytes)) {
        const bytes returned = *(const bytes *)(from + i),
                    is_same = returned == *(const bytes *)(original + i);
        *(bytes *)(to + i) = (*(bytes *)(to + i) & is_same) | (returned & ~is_same);
    }
    for (; i < size; i++)
        to[i] = from[i] != original[i] ? from[i] : to[i];
}

HPF_INLINE void move_each(stretch items, size_t width) {
    for (hpf_index i = 0; i < items.count && !items.original; i++)
        memcpy(items.to + i * items.to_step, items.from + i * items.from_step, width);
    for (hpf_index i = 0; i < items.count && items.original; i++)
        store_changes(items.to + i * items.to_step, items.from + i * items.from_step,
                      items.original + i * items.from_step, width);
}

HPF_INLINE void move_stretch(stretch items, size_t size) { HPF_WITH_WIDTH(size, move_each(items, width)) }

/* One pass over the outer axes of two pieces. A piece that is NULL stands for a buffer, of which `done` bytes
 * have been passed. */
typedef struct {
    const hpf_piece *to, *from;
    const char *original;
    int rank;
    size_t width, done;
} pass;

/* Where run `i` of an axis starts, and its step, in bytes. Both are 0 in a buffer. */
static ptrdiff_t start_of(const hpf_piece *piece, int axis, size_t i, ptrdiff_t *step) {
    *step = piece ? piece->axes[axis].items[i].local_step * (ptrdiff_t)piece->element : 0;
    return piece ? piece->axes[axis].items[i].local * (ptrdiff_t)piece->element : 0;
}

static void move_innermost(pass *walk, stretch items) {
    if (!walk->to) {
        items.to += walk->done;
        items.to_step = (ptrdiff_t)walk->width;
    }
    if (!walk->from) {
        items.from += walk->done;
        items.from_step = (ptrdiff_t)walk->width;
        items.original = walk->original ? walk->original + walk->done : NULL;
    }
    walk->done += (size_t)items.count * walk->width;
    size_t width = walk->width;
    if (items.to_step == (ptrdiff_t)width && items.from_step == (ptrdiff_t)width) {
        width *= (size_t)items.count;
        items.count = 1;
    }
    move_stretch(items, width);
}

static void move_axis(pass *walk, int axis, char *to, const char *from) {
    const hpf_runs *runs = &(walk->to ? walk->to : walk->from)->axes[axis];
    for (size_t i = 0; i < runs->count; i++) {
        stretch items = {.count = runs->items[i].count};
        items.to = to + start_of(walk->to, axis, i, &items.to_step);
        items.from = from + start_of(walk->from, axis, i, &items.from_step);
        if (axis + 1 == walk->rank)
            move_innermost(walk, items);
        else
            for (hpf_index k = 0; k < items.count; k++)
                move_axis(walk, axis + 1, items.to + k * items.to_step, items.from + k * items.from_step);
    }
}

static size_t move_piece(pass walk, char *to, const char *from) {
    ptrdiff_t to_offset = 0, from_offset = 0;
    if (walk.from)
        walk.rank = outer_rank(walk.from, 0, &from_offset, &walk.width);
    if (walk.to)
        walk.rank = outer_rank(walk.to, walk.rank, &to_offset, &walk.width);
    if (walk.to && walk.from)
        outer_rank(walk.from, walk.rank, &from_offset, &walk.width);
    if (walk.rank == 0)
        move_innermost(&walk, (stretch){.to = to + to_offset, .from = from + from_offset, .count = 1});
    else
        move_axis(&walk, 0, to + to_offset, from + from_offset);
    return walk.done;
}

HPF_INLINE size_t move_indexed(const hpf_piece *piece, bool packs, char *to, const char *from,
                               const char *original) {
    size_t done = 0;
    const hpf_ranges all = piece->stretches;
    HPF_EACH(bytes, &all) {
        const stretch one = {to + (packs ? done : (size_t)bytes->begin),
                             from + (packs ? (size_t)bytes->begin : done), original ? original + done : NULL,
                             .count = 1};
        const size_t size = (size_t)(bytes->end - bytes->begin);
        if (__builtin_expect(size == sizeof(double), 1))
            move_each(one, sizeof(double));
        else
            move_stretch(one, size);
        done += size;
    }
    return done;
}

size_t hpf_piece_pack(const hpf_piece *piece, const char *base, char *buffer) {
    return piece->stretches.count > 0 ? move_indexed(piece, true, buffer, base, NULL)
                                      : move_piece((pass){.from = piece}, buffer, base);
}

size_t hpf_piece_unpack(const hpf_piece *piece, char *base, const char *buffer, const char *original) {
    return piece->stretches.count > 0 ? move_indexed(piece, false, base, buffer, original)
                                      : move_piece((pass){.to = piece, .original = original}, base, buffer);
}

void hpf_piece_copy(const hpf_piece *to, char *to_base, const hpf_piece *from, const char *from_base) {
    move_piece((pass){.to = to, .from = from}, to_base, from_base);
}

bool hpf_pieces_correspond(const hpf_piece *one, const hpf_piece *other) {
    if (one->element != other->element || one->rank != other->rank ||
        one->stretches.count + other->stretches.count > 0)
        return false;
    for (int axis = 0; axis < one->rank; axis++) {
        const hpf_runs *a = &one->axes[axis], *b = &other->axes[axis];
        if (a->count != b->count)
            return false;
        for (size_t i = 0; i < a->count; i++)
            if (a->items[i].count != b->items[i].count)
                return false;
    }
    return true;
}
