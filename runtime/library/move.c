/* What a process holds of a field is a few boxes, each a product of runs. Two fields' boxes intersect into
 * the pieces of a schedule. */
#include "comm/schedule.h"
#include "library/field.h"

/* Positions are in elements from the field's origin. A stretch of the row-major order takes the most boxes.
 */
typedef struct {
    int count;
    hpf_runs dims[2 * HPF_MAX_RANK][HPF_MAX_RANK];
} boxes;

/* Adds a stretch of the subarray at index[0]...[dim - 1]. */
static void add_stretch(boxes *all, const hpf_field *field, int dim, hpf_index index[], hpf_range range) {
    if (range.begin >= range.end)
        return;
    const hpf_index weight = field->dims[dim].stride;
    const hpf_index first = hpf_ceil_div(range.begin, weight), last = range.end / weight;
    index[dim] = first - 1;
    add_stretch(
        all, field, dim + 1, index,
        (hpf_range){range.begin - index[dim] * weight, hpf_min(range.end - index[dim] * weight, weight)});
    for (int d = 0; first < last && d < field->rank; d++) {
        const hpf_index start = d < dim ? index[d] : d == dim ? first : 0;
        const hpf_index count = d < dim ? 1 : d == dim ? last - first : field->dims[d].extent;
        hpf_runs_append(&all->dims[all->count][d], (hpf_run){start, 1, count, start, 1});
    }
    all->count += first < last;
    index[dim] = last;
    if (first <= last)
        add_stretch(all, field, dim + 1, index, (hpf_range){0, range.end - last * weight});
}

/* With the indices of dimension `dim` lowered by `shift`. */
static boxes boxes_of(const hpf_field *field, int process, int dim, hpf_index shift) {
    boxes all = {0};
    hpf_index before = 0;
    if (field->kind == HPF_IN_LINE) {
        before = field->cuts[process];
        add_stretch(&all, field, 0, (hpf_index[HPF_MAX_RANK]){0},
                    (hpf_range){before, field->cuts[process + 1]});
    } else {
        all.count = 1;
        for (int d = 0; d < field->rank; d++)
            all.dims[0][d] = hpf_field_runs(field, d, process);
    }
    for (int box = 0; box < all.count; box++)
        for (int d = 0; d < field->rank; d++)
            HPF_EACH(run, &all.dims[box][d]) {
                run->first -= d == dim ? shift : 0;
                run->local = run->local * field->dims[d].stride - (d == 0 ? before : 0);
                run->local_step *= field->dims[d].stride;
            }
    return all;
}

static void destroy_boxes(boxes *all) {
    for (int box = 0; box < all->count; box++)
        hpf_runs_destroy(all->dims[box], HPF_MAX_RANK);
}

enum { TO, FROM }; /* the windows */
enum { PART_SIZE = 2 << 20, MOST_PARTS = 16 };

/* Adds what the two have in common as sends to `receiver` and as receives from `sender`; -1 leaves either
 * out. */
static void add_common(hpf_schedule *schedule, const hpf_field *field, const boxes *to, const boxes *from,
                       int receiver, int sender) {
    for (int a = 0; a < to->count; a++)
        for (int b = 0; b < from->count; b++) {
            hpf_piece in = {.window = TO, .element = field->element, .rank = field->rank}, out = in;
            out.window = FROM;
            for (int dim = 0; dim < field->rank; dim++)
                hpf_runs_intersect(&to->dims[a][dim], &from->dims[b][dim], sender < 0 ? NULL : &in.axes[dim],
                                   receiver < 0 ? NULL : &out.axes[dim]);
            if (sender >= 0)
                hpf_schedule_receive(schedule, sender, &in);
            if (receiver >= 0)
                hpf_schedule_send(schedule, receiver, &out);
        }
}

typedef struct {
    const hpf_schedule *whole;
    char *const *bases;
    int parts;
} own_copy;

static void copy_part(void *context, int part, hpf_range unused) {
    (void)unused;
    const own_copy *job = context;
    hpf_schedule schedule = {0};
    hpf_schedule_part(&schedule, job->whole, part, job->parts);
    for (size_t k = 0; schedule.sends.count > 0 && k < schedule.sends.items->pieces.count; k++)
        hpf_piece_copy(&schedule.receives.items->pieces.items[k], job->bases[TO],
                       &schedule.sends.items->pieces.items[k], job->bases[FROM]);
    hpf_schedule_destroy(&schedule);
}

static void move(const hpf_work *work, const hpf_field *to, const hpf_field *from, int dim, hpf_index shift,
                 bool has_own) {
    const hpf_index size = hpf_min(hpf_field_size(to), hpf_field_size(from));
    if (size == 0)
        return;
    char *const bases[] = {to->origin, from->origin};
    boxes wanted = boxes_of(to, work->process, 0, 0), offered = boxes_of(from, work->process, dim, shift);
    hpf_schedule own = {0}, others = {0};
    for (int p = 0; from->kind != HPF_EVERYWHERE && p < work->processes; p++) {
        if (p == work->process)
            continue;
        boxes theirs = boxes_of(to, p, 0, 0);
        add_common(&others, to, &theirs, &offered, p, -1);
        destroy_boxes(&theirs);
        theirs = boxes_of(from, p, dim, shift);
        add_common(&others, to, &wanted, &theirs, -1, p);
        destroy_boxes(&theirs);
    }
    /* In parts, so that the buffers stay a fraction of a share. */
    const hpf_index share = size * (hpf_index)to->element / work->processes;
    hpf_schedule_run(&others, bases, (int)hpf_min(share / PART_SIZE + 1, MOST_PARTS));
    if (!has_own) {
        add_common(&own, to, &wanted, &offered, work->process, work->process);
        own_copy job = {&own, bases,
                        hpf_work_threads(work, own.sends.count ? own.sends.items->size / to->element : 0)};
        hpf_run_parts(job.parts, job.parts, copy_part, &job);
    }
    hpf_schedule_destroy(&own);
    hpf_schedule_destroy(&others);
    destroy_boxes(&wanted);
    destroy_boxes(&offered);
}

void hpf_field_move(const hpf_work *work, const hpf_field *to, const hpf_field *from, int dim,
                    hpf_index shift) {
    move(work, to, from, dim, shift, false);
}

/* Whether the field's memory already has the elements of the model's places, and if so the view of them. For
 * an HPF_IN_LINE model, processes may differ in whether the view `is_dense`. */
static bool find_view(hpf_work *work, const hpf_field *field, const hpf_field *model, hpf_field *view) {
    *view = *field;
    view->is_temporary = false;
    if (hpf_fields_alike(work, field, model))
        return true;
    bool fits = field->kind == HPF_EVERYWHERE && (model->kind != HPF_IN_LINE || field->is_dense);
    for (int dim = 0; fits && dim < field->rank; dim++) {
        const hpf_field_dim *wanted = &model->dims[dim];
        fits = wanted->extent == field->dims[dim].extent &&
               (wanted->follows < 0 || hpf_dim_is_contiguous(model->layout, wanted->follows));
    }
    if (!fits)
        return false;
    view->kind = model->kind;
    view->layout = model->layout;
    view->cuts = model->cuts;
    for (int dim = 0; dim < field->rank; dim++)
        view->dims[dim].follows = model->dims[dim].follows;
    hpf_field_complete(work, view);
    hpf_index offset = view->held > 0 ? hpf_field_offset(work, view, 0) : 0;
    for (int dim = field->rank - 1; offset > 0; offset /= field->dims[dim--].extent)
        view->origin += offset % field->dims[dim].extent * field->dims[dim].stride * field->element;
    return true;
}

static bool is_turned(const hpf_field *field) {
    return !field->is_dense && field->dims[field->rank - 1].stride > 1;
}

static hpf_field copy_of(hpf_work *work, const hpf_field *field, const hpf_field *model, int type) {
    const hpf_field copy = hpf_field_create(work, model, type);
    hpf_field_copy(work, &copy, field);
    return copy;
}

hpf_field hpf_field_as(hpf_work *work, const hpf_field *field, int type) {
    if (type != field->type || is_turned(field))
        return copy_of(work, field, field, type);
    hpf_field view = *field;
    view.is_temporary = false;
    return view;
}

void hpf_field_assign(hpf_work *work, const hpf_field *to, const hpf_field *from) {
    hpf_field view;
    if (find_view(work, from, to, &view)) {
        hpf_field_copy(work, to, &view);
        return;
    }
    const hpf_field source = hpf_field_as(work, from, to->type);
    const hpf_field target = is_turned(to) ? hpf_field_create(work, to, to->type) : *to;
    hpf_field_move(work, &target, &source, 0, 0);
    hpf_field_discard(work, &source);
    if (is_turned(to)) {
        hpf_field_copy(work, to, &target);
        hpf_field_discard(work, &target);
    }
}

/* The view, as the same kind of field as an HPF_IN_LINE model. It must be dense. */
static hpf_field lined_up(hpf_work *work, hpf_field view, const hpf_field *model) {
    if (model->kind == HPF_IN_LINE) {
        view.kind = HPF_IN_LINE;
        hpf_field_complete(work, &view);
    }
    return view;
}

static hpf_field in_places_of(hpf_work *work, const hpf_field *field, const hpf_field *model,
                              bool is_filled) {
    hpf_field view;
    const bool is_here = find_view(work, field, model, &view);
    if (is_here && (view.is_dense || model->kind != HPF_IN_LINE))
        return lined_up(work, view, model);
    hpf_field shape = *model;
    shape.name = field->name;
    shape.element = field->element;
    const hpf_field copy = hpf_field_create(work, &shape, field->type);
    if (is_filled)
        hpf_field_assign(work, &copy, field);
    return copy;
}

hpf_field hpf_field_fetch(hpf_work *work, const hpf_field *field, const hpf_field *model) {
    return in_places_of(work, field, model, true);
}

hpf_field hpf_field_stage(hpf_work *work, const hpf_field *result, const hpf_field *model) {
    return in_places_of(work, result, model, false);
}

void hpf_field_deliver(hpf_work *work, const hpf_field *result, const hpf_field *staged) {
    if (staged->is_temporary)
        hpf_field_assign(work, result, staged);
    else if (!hpf_fields_alike(work, result, staged)) /* a view of plain memory: the others need our part */
        move(work, result, staged, 0, 0, true);
    hpf_field_discard(work, staged);
}

hpf_field hpf_field_line_up(hpf_work *work, const hpf_field *field) {
    const hpf_field model = hpf_field_in_line(work, field, field->cuts, 1);
    return hpf_field_fetch(work, field, &model);
}

hpf_field hpf_field_divide(hpf_work *work, const hpf_field *field) {
    if (field->kind != HPF_EVERYWHERE)
        return hpf_field_fetch(work, field, field);
    const hpf_field model = hpf_field_in_blocks(work, field);
    return hpf_field_fetch(work, field, &model);
}
