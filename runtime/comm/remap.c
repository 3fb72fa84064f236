/* Remapping: what two processors have in common is a product of one intersection for each dimension. */
#include "comm/schedule.h"

typedef void add_function(hpf_schedule *schedule, int partner, hpf_piece *piece);

/* This processor's indices in one dimension that a coordinate of the other layout owns. */
typedef struct {
    int coordinate;
    hpf_runs runs;
} overlap;

typedef HPF_VECTOR(overlap) overlaps;

static overlaps find_overlaps(const hpf_layout *own, int coordinate, const hpf_layout *other, int dim) {
    hpf_range candidates = hpf_dim_owners(other, dim, hpf_dim_hull(own, dim, coordinate));
    overlaps result = {0};
    HPF_AUTO hpf_runs mine = hpf_dim_runs(own, dim, coordinate);
    for (int candidate = (int)candidates.begin; candidate < candidates.end; candidate++) {
        HPF_AUTO hpf_runs theirs = hpf_dim_runs(other, dim, candidate);
        hpf_runs common;
        hpf_runs_intersect(&mine, &theirs, &common, NULL);
        if (common.count > 0)
            HPF_PUSH(&result, (overlap){candidate, common});
    }
    return result;
}

/* Appends the runs' positions number [range.begin, range.end), multiplied by `stride`. */
static void append_positions(hpf_runs *result, const hpf_runs *runs, hpf_range range, hpf_index stride) {
    hpf_index passed = 0;
    for (size_t i = 0; i < runs->count && passed < range.end; passed += runs->items[i++].count) {
        hpf_run run = hpf_run_part(runs->items[i], (hpf_range){range.begin - passed, range.end - passed});
        hpf_runs_append(
            result, (hpf_run){run.first, run.step, run.count, run.local * stride, run.local_step * stride});
    }
}

static const hpf_range everything = {0, HPF_INDEX_MAX};

static void add_own_pieces(hpf_schedule *schedule, add_function *add, hpf_placement own,
                           const hpf_layout *other, size_t element, int processor) {
    int rank = other->rank, by_dim[HPF_MAX_RANK];
    if (!hpf_layout_place(own.layout, processor, by_dim))
        return;
    overlaps dims[HPF_MAX_RANK];
    size_t partners = 1;
    for (int dim = 0; dim < rank; dim++) {
        dims[dim] = find_overlaps(own.layout, by_dim[dim], other, dim);
        partners *= dims[dim].count;
    }
    for (size_t partner = 0; partner < partners; partner++) {
        hpf_piece piece = {.window = own.window, .element = element, .rank = rank};
        size_t rest = partner;
        for (int dim = rank - 1; dim >= 0; rest /= dims[dim--].count) {
            const overlap *chosen = &dims[dim].items[rest % dims[dim].count];
            by_dim[dim] = chosen->coordinate;
            append_positions(&piece.axes[dim], &chosen->runs, everything, own.strides[dim]);
        }
        add(schedule, hpf_layout_holder(other, by_dim), &piece);
    }
    for (int dim = 0; dim < rank; dim++) {
        HPF_EACH(each, &dims[dim])
            HPF_FREE(&each->runs);
        HPF_FREE(&dims[dim]);
    }
}

void hpf_schedule_remap(hpf_schedule *schedule, hpf_placement to, hpf_placement from, size_t element,
                        int processor) {
    add_own_pieces(schedule, hpf_schedule_send, from, to.layout, element, processor);
    add_own_pieces(schedule, hpf_schedule_receive, to, from.layout, element, processor);
}

/* The first axis that gives every part some positions, or else the longest. */
static int axis_to_cut(const hpf_piece *piece, int parts) {
    int best = 0;
    for (int axis = 1; axis < piece->rank && hpf_runs_size(&piece->axes[best]) < parts; axis++)
        if (hpf_runs_size(&piece->axes[axis]) > hpf_runs_size(&piece->axes[best]))
            best = axis;
    return best;
}

static void add_part(hpf_schedule *schedule, add_function *add, const hpf_transfer *transfer, int part,
                     int parts) {
    HPF_EACH(whole, &transfer->pieces) {
        hpf_piece piece = {.window = whole->window, .element = whole->element, .rank = whole->rank};
        int cut = axis_to_cut(whole, parts);
        hpf_index count = hpf_runs_size(&whole->axes[cut]);
        hpf_range share = {count * part / parts, count * (part + 1) / parts};
        for (int axis = 0; axis < whole->rank; axis++)
            append_positions(&piece.axes[axis], &whole->axes[axis], axis == cut ? share : everything, 1);
        if (whole->rank > 0 || part == 0)
            add(schedule, transfer->partner, &piece);
    }
}

void hpf_schedule_part(hpf_schedule *schedule, const hpf_schedule *whole, int part, int parts) {
    HPF_EACH(transfer, &whole->sends)
        add_part(schedule, hpf_schedule_send, transfer, part, parts);
    HPF_EACH(transfer, &whole->receives)
        add_part(schedule, hpf_schedule_receive, transfer, part, parts);
}
