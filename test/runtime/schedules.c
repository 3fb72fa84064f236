// Pieces move the elements that they name, and remapping schedules deliver every element once to its new
// place.
#include "comm/schedule.h"
#include "random_mappings.h"
#include <stdlib.h>
#include <string.h>

enum {
    AXIS_LENGTH = 6,
    MOST_ELEMENTS = AXIS_LENGTH * AXIS_LENGTH * AXIS_LENGTH,
    MOST_BYTES = 24 * MOST_ELEMENTS
};

/* Runs of the given counts in a cube of AXIS_LENGTH, none of them sharing a position. */
static hpf_piece pick_piece(size_t element, int rank, hpf_index counts[][2]) {
    hpf_piece piece = {.element = element, .rank = rank};
    bool transposed = pick(0, 3) == 0;
    hpf_index stride = 1;
    for (int i = 0; i < rank; i++, stride *= AXIS_LENGTH) {
        int axis = transposed ? i : rank - 1 - i;
        hpf_index total = counts[axis][0] + counts[axis][1], step = 2 * total <= AXIS_LENGTH ? pick(1, 2) : 1;
        hpf_index gap = pick(0, AXIS_LENGTH - total * step), sign = pick(0, 3) ? 1 : -1;
        for (hpf_index r = 0, next = 0; r < 2; next += counts[axis][r++] * step + gap)
            hpf_runs_append(&piece.axes[axis], (hpf_run){next, 1, counts[axis][r],
                                                         (sign > 0 ? next : AXIS_LENGTH - 1 - next) * stride,
                                                         sign * step * stride});
    }
    return piece;
}

/* Appends the piece's byte offsets in message order. */
static size_t list_bytes(const hpf_piece *piece, int axis, hpf_index position, size_t offsets[],
                         size_t count) {
    if (axis == piece->rank) {
        for (size_t byte = 0; byte < piece->element; byte++)
            offsets[count++] = (size_t)position * piece->element + byte;
        return count;
    }
    for (size_t r = 0; r < piece->axes[axis].count; r++) {
        hpf_run run = piece->axes[axis].items[r];
        for (hpf_index k = 0; k < run.count; k++)
            count = list_bytes(piece, axis + 1, position + run.local + k * run.local_step, offsets, count);
    }
    return count;
}

static void check_moves(const hpf_piece *to, const hpf_piece *from) {
    static char source[MOST_BYTES], buffer[MOST_BYTES], results[3][MOST_BYTES], copied[MOST_BYTES],
        changed[MOST_BYTES], original[MOST_BYTES];
    static size_t to_bytes[MOST_BYTES], from_bytes[MOST_BYTES];
    size_t size = list_bytes(from, 0, 0, from_bytes, 0);
    CHECK(list_bytes(to, 0, 0, to_bytes, 0) == size && hpf_piece_size(from) == size);
    memset(results, 7, sizeof results);
    memset(copied, 7, sizeof copied);
    memset(changed, 7, sizeof changed);
    bool contiguous = true;
    for (size_t i = 0; i < size; i++) {
        copied[to_bytes[i]] = source[from_bytes[i]] = (char)(pick(0, 9) ? pick(0, 255) : 0);
        original[i] = pick(0, 2) ? source[from_bytes[i]] : (char)pick(0, 255);
        changed[to_bytes[i]] = original[i] == source[from_bytes[i]] ? 7 : source[from_bytes[i]];
        contiguous &= from_bytes[i] == from_bytes[0] + i;
    }
    ptrdiff_t offset;
    if (size > 0)
        CHECK(hpf_piece_is_contiguous(from, &offset) ? contiguous && (size_t)offset == from_bytes[0]
                                                     : !contiguous);
    hpf_piece_pack(from, source, buffer);
    for (size_t i = 0; i < size; i++)
        CHECK(buffer[i] == source[from_bytes[i]]);
    hpf_piece_unpack(to, results[0], buffer, NULL);
    hpf_piece_copy(to, results[1], from, source);
    hpf_piece_unpack(to, results[2], buffer, original);
    CHECK(memcmp(results[0], copied, MOST_BYTES) == 0 && memcmp(results[1], copied, MOST_BYTES) == 0);
    CHECK(memcmp(results[2], changed, MOST_BYTES) == 0);
}

static void check_random_pieces(void) {
    static const size_t elements[] = {1, 2, 3, 4, 8, 16, 24};
    size_t element = elements[pick(0, 6)];
    int rank = (int)pick(0, 3);
    hpf_index counts[3][2];
    for (int axis = 0; axis < rank; axis++) {
        counts[axis][0] = pick(0, 2) ? pick(0, AXIS_LENGTH) : AXIS_LENGTH;
        counts[axis][1] = pick(0, AXIS_LENGTH - counts[axis][0]);
    }
    hpf_piece to = pick_piece(element, rank, counts), from = pick_piece(element, rank, counts);
    CHECK(hpf_pieces_correspond(&to, &from));
    check_moves(&to, &from);
    hpf_piece_destroy(&to);
    hpf_piece_destroy(&from);
}

enum { MOST_PROCESSORS = 12, MOST_CELLS = 4096 };

typedef struct {
    hpf_index strides[HPF_MAX_RANK];
    int cells[MOST_CELLS];
} section;

static hpf_placement place(const hpf_layout *layout, int processor, hpf_index strides[]) {
    int by_dim[HPF_MAX_RANK];
    hpf_layout_place(layout, processor, by_dim);
    for (hpf_index dim = layout->rank - 1, stride = 1; dim >= 0; dim--) {
        strides[dim] = stride;
        stride *= hpf_dim_count(layout, (int)dim, by_dim[dim]);
    }
    return (hpf_placement){layout, strides, 0};
}

/* Plays all processors; returns the bytes that they moved. */
static size_t deliver(const hpf_schedule schedules[], int processors, section to[], const section from[]) {
    static char buffer[sizeof to->cells];
    size_t sent = 0, received = 0;
    for (int p = 0; p < processors; p++) {
        for (size_t i = 0; i < schedules[p].receives.count; i++)
            received += schedules[p].receives.items[i].size;
        for (size_t i = 0; i < schedules[p].sends.count; i++) {
            const hpf_transfer *out = &schedules[p].sends.items[i], *in = NULL;
            for (size_t k = 0; k < schedules[out->partner].receives.count; k++)
                if (schedules[out->partner].receives.items[k].partner == p)
                    in = &schedules[out->partner].receives.items[k];
            CHECK(in && in->pieces.count == 1 && out->pieces.count == 1 &&
                  hpf_pieces_correspond(in->pieces.items, out->pieces.items));
            hpf_piece_pack(out->pieces.items, (const char *)from[p].cells, buffer);
            hpf_piece_unpack(in->pieces.items, (char *)to[out->partner].cells, buffer, NULL);
            sent += out->size;
        }
    }
    CHECK(sent == received);
    return sent;
}

static size_t remap_in_parts(const hpf_layout *new_layout, section to[], const hpf_layout *old_layout,
                             section from[], int processors) {
    hpf_schedule wholes[MOST_PROCESSORS] = {0}, schedules[MOST_PROCESSORS] = {0};
    for (int p = 0; p < processors; p++)
        hpf_schedule_remap(&wholes[p], place(new_layout, p, to[p].strides),
                           place(old_layout, p, from[p].strides), sizeof(int), p);
    size_t moved = 0;
    for (int part = 0, parts = (int)pick(1, 4); part < parts; part++) {
        for (int p = 0; p < processors; p++)
            hpf_schedule_part(&schedules[p], &wholes[p], part, parts);
        moved += deliver(schedules, processors, to, from);
        for (int p = 0; p < processors; p++)
            hpf_schedule_destroy(&schedules[p]);
    }
    for (int p = 0; p < processors; p++)
        hpf_schedule_destroy(&wholes[p]);
    return moved;
}

static int *cell_at(const hpf_layout *layout, section sections[], hpf_index offset) {
    hpf_index index[HPF_MAX_RANK];
    element_at(layout, offset, index);
    int owner = hpf_layout_owner(layout, index);
    place(layout, owner, sections[owner].strides);
    return &sections[owner].cells[local_offset(layout, sections[owner].strides, index)];
}

static void check_random_remap(int round) {
    static model mapping;
    static section from[MOST_PROCESSORS], to[MOST_PROCESSORS];
    int rank = (int)(pick(0, 2) ? pick(1, 2) : pick(3, HPF_MAX_RANK)),
        processors = (int)pick(1, MOST_PROCESSORS);
    hpf_index extents[HPF_MAX_RANK];
    const hpf_layout *layouts[2];
    pick_shape(rank, extents);
    for (int i = 0; i < 2; i++) {
        pick_model(&mapping, rank, extents);
        layouts[i] = layout_of(&mapping, processors);
    }
    hpf_index count = element_count(layouts[0]);
    for (int offset = 0; offset < count; offset++)
        *cell_at(layouts[0], from, offset) = round * MOST_CELLS + offset;
    CHECK(remap_in_parts(layouts[1], to, layouts[0], from, processors) == (size_t)count * sizeof(int));
    for (int offset = 0; offset < count; offset++)
        CHECK(*cell_at(layouts[1], to, offset) == round * MOST_CELLS + offset);
    hpf_layout_release(layouts[0]);
    hpf_layout_release(layouts[1]);
}

/* Among a million processors, a shift by (1, 1) has the same four partners as among a few. */
static void check_shift_among_many(void) {
    const hpf_format formats[] = {{.hpf_kind = HPF_BLOCK}, {.hpf_kind = HPF_BLOCK}};
    const hpf_index extents[] = {999999, 999999}, strides[] = {1000, 1};
    const hpf_layout *target =
        hpf_layout_distribute(2, (hpf_index[]){1000000, 1000000}, formats, &(hpf_arrangement){0}, 1000000);
    const hpf_layout *from = hpf_layout_align(2, extents, target, (hpf_alignment[]){{0, 1, 0}, {1, 1, 0}});
    const hpf_layout *to = hpf_layout_align(2, extents, target, (hpf_alignment[]){{0, 1, 1}, {1, 1, 1}});
    hpf_schedule schedule = {0};
    hpf_schedule_remap(&schedule, (hpf_placement){to, strides, 0}, (hpf_placement){from, strides, 1}, 1,
                       500500);
    CHECK(schedule.sends.count == 4 && schedule.receives.count == 4);
    CHECK(schedule.sends.items[0].partner == 500500 && schedule.sends.items[0].size == 999 * 999);
    CHECK(schedule.sends.items[1].partner == 500501 && schedule.sends.items[1].size == 999);
    CHECK(schedule.sends.items[3].partner == 501501 && schedule.sends.items[3].size == 1);
    hpf_schedule_destroy(&schedule);
    hpf_layout_release(to);
    hpf_layout_release(from);
    hpf_layout_release(target);
}

int main(void) {
    test_start();
    for (int round = 0; round < 5000; round++)
        check_random_pieces();
    for (int round = 1; round <= 3000; round++)
        check_random_remap(round);
    check_shift_among_many();
    return 0;
}
