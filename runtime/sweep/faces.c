/* Both ends of a message work out its elements from the same two boxes of iterations. */
#include "sweep/pipeline.h"

/* A writer and a reader, of which this process is one. */
typedef struct {
    int partner;
    bool sends;
    hpf_range near[HPF_MAX_RANK];   /* the writer's trips on which the reader's may depend */
    hpf_range reader[HPF_MAX_RANK]; /* the reader's trips */
} pairing;

struct hpf_faces {
    const hpf_pipeline *pipeline;
    const hpf_plan *plan;
    const hpf_target *targets;
    hpf_range own[HPF_MAX_RANK];
    HPF_VECTOR(pairing) pairings;  /* the earliest writer first */
    char **sections;               /* for each view */
    HPF_VECTOR(hpf_schedule) sent; /* of which the first `finished` have left */
    size_t finished;
};

static void add_pairing(hpf_faces *faces, int partner, bool sends) {
    const int self = faces->plan->processor;
    hpf_range writer[HPF_MAX_RANK], reader[HPF_MAX_RANK];
    pairing found = {.partner = partner, .sends = sends};
    if (!hpf_pipeline_box(faces->plan, sends ? self : partner, writer) ||
        !hpf_ahead_box(faces->pipeline, faces->plan, sends ? partner : self, reader))
        return;
    for (int level = 0; level < faces->pipeline->depth; level++) {
        hpf_range needed = {reader[level].begin - faces->pipeline->reach[level], reader[level].end};
        found.near[level] = hpf_range_meet(writer[level], needed);
        found.reader[level] = hpf_range_meet(reader[level], faces->plan->parts->box[level]);
    }
    if (hpf_box_is_empty(found.near, faces->pipeline->depth))
        return;
    const int along = faces->pipeline->along;
    size_t place = faces->pairings.count;
    while (place > 0 && faces->pairings.items[place - 1].near[along].begin > found.near[along].begin)
        place--;
    *HPF_SPLICE(&faces->pairings, place, 0, 1) = found;
}

static void find_pairings(hpf_faces *faces) {
    const hpf_home *home = &faces->plan->parts->home;
    hpf_range around[HPF_MAX_RANK];
    for (int level = 0; level < faces->pipeline->depth; level++)
        around[level] = (hpf_range){faces->own[level].begin - faces->pipeline->reach[level],
                                    faces->own[level].end + faces->pipeline->reach[level]};
    hpf_run runs[HPF_MAX_RANK];
    hpf_runs indices[HPF_MAX_RANK];
    for (int dim = 0; dim < home->layout->rank; dim++) {
        runs[dim] = hpf_range_run(hpf_home_clamp(home, dim, hpf_term_in(home->dims[dim], around)));
        indices[dim] = (hpf_runs){&runs[dim], 1, 1};
    }
    HPF_AUTO hpf_partners owners = hpf_owners_of(home->layout, indices);
    HPF_EACH(partner, &owners) {
        if (*partner == faces->plan->processor)
            continue;
        add_pairing(faces, *partner, true);
        add_pairing(faces, *partner, false);
    }
}

hpf_faces *hpf_faces_create(const hpf_pipeline *pipeline, const hpf_plan *plan, const hpf_target targets[]) {
    hpf_range own[HPF_MAX_RANK];
    if (!hpf_ahead_box(pipeline, plan, plan->processor, own))
        return NULL;
    hpf_faces *faces = hpf_new(1, sizeof *faces);
    *faces = (hpf_faces){.pipeline = pipeline, .plan = plan, .targets = targets};
    faces->sections = (char **)hpf_new((size_t)plan->view_count, sizeof(char *));
    for (int v = 0; v < plan->view_count; v++)
        faces->sections[v] = targets[v].array ? targets[v].array->section.origin : NULL;
    memcpy(faces->own, own, sizeof own);
    find_pairings(faces);
    return faces;
}

/* The elements that a use names in a box of trips. Returns whether there are any. */
static bool elements_of(const hpf_use *use, const hpf_range box[], hpf_range elements[]) {
    for (int dim = 0; dim < use->layout->rank; dim++)
        elements[dim] = hpf_use_indices(use, dim, box);
    return !hpf_box_is_empty(elements, use->layout->rank);
}

/* Keeps those of the written elements for which the reader has shadows, and returns whether there are any. */
static bool keep_read(const hpf_plan *plan, const hpf_use *written, const hpf_range reader[],
                      hpf_range elements[]) {
    hpf_range hull[HPF_MAX_RANK] = {{0}}, read[HPF_MAX_RANK];
    for (const hpf_use *use = plan->parts->uses; use < plan->parts->uses + plan->view_count; use++)
        if (use->place == HPF_SHADOWED && use->twin == written->twin && elements_of(use, reader, read))
            for (int dim = 0; dim < use->layout->rank; dim++)
                hull[dim] = hpf_range_hull(hull[dim], read[dim]);
    for (int dim = 0; dim < written->layout->rank; dim++)
        elements[dim] = hpf_range_meet(elements[dim], hull[dim]);
    return !hpf_box_is_empty(elements, written->layout->rank);
}

static void add_stores(const hpf_faces *faces, const pairing *to, const hpf_range box[],
                       hpf_schedule *schedule) {
    for (int v = 0; v < faces->plan->view_count; v++) {
        const hpf_use *use = &faces->plan->parts->uses[v];
        hpf_range elements[HPF_MAX_RANK];
        if (use->place == HPF_UNUSED || !hpf_use_is_written(use) || !elements_of(use, box, elements))
            continue;
        if (use->place == HPF_SHADOWED
                ? !hpf_ahead_keep_held(faces->plan, use, to->sends ? to->partner : faces->plan->processor,
                                       elements)
                : hpf_box_is_empty(to->reader, faces->plan->depth) ||
                      !keep_read(faces->plan, use, to->reader, elements))
            continue;
        int coordinates[HPF_MAX_RANK];
        hpf_layout_coordinates(use->layout, faces->plan->processor, coordinates);
        hpf_piece piece = {.window = v, .element = (size_t)use->element, .rank = use->layout->rank};
        for (int dim = 0; dim < piece.rank; dim++) {
            hpf_run run = hpf_range_run(elements[dim]);
            run.local_step = faces->targets[v].array->section.strides[dim];
            const hpf_range owned =
                hpf_dim_hull(use->layout, dim, hpf_dim_coordinate(use->layout, dim, coordinates));
            run.local = (run.first - owned.begin) * run.local_step;
            hpf_runs_append(&piece.axes[dim], run);
        }
        (to->sends ? hpf_schedule_send : hpf_schedule_receive)(schedule, to->partner, &piece);
    }
}

/* A stage that leans is a box in each trip of level 0. */
static void add_stage(const hpf_faces *faces, const pairing *to, hpf_index stage, hpf_schedule *schedule) {
    hpf_index rows = faces->pipeline->slope > 0 ? 1 : hpf_range_size(to->near[0]);
    for (hpf_index row = to->near[0].begin; row < to->near[0].end; row += rows) {
        hpf_range box[HPF_MAX_RANK];
        memcpy(box, to->near, sizeof box);
        box[0] = (hpf_range){row, row + rows};
        if (hpf_pipeline_clip(faces->pipeline, stage, box))
            add_stores(faces, to, box, schedule);
    }
}

/* Starts one direction of a stage's messages, with so many of the pairings. */
static hpf_schedule start(const hpf_faces *faces, hpf_index stage, bool sends, const pairing *first,
                          size_t count) {
    hpf_schedule schedule = {0};
    for (const pairing *to = first; to < first + count; to++)
        if (to->sends == sends)
            add_stage(faces, to, stage, &schedule);
    if (schedule.sends.count + schedule.receives.count > 0)
        hpf_schedule_begin(&schedule, faces->sections, HPF_SOURCES_CHANGE);
    return schedule;
}

static void finish(hpf_schedule *started) {
    hpf_schedule_end(started);
    hpf_schedule_destroy(started);
}

/* Where several processes store ahead to one row, the latest has the last word. */
void hpf_faces_receive(hpf_faces *faces, hpf_index stage) {
    HPF_EACH(from, &faces->pairings) {
        hpf_schedule started = start(faces, stage, false, from, 1);
        finish(&started);
    }
}

void hpf_faces_send(hpf_faces *faces, hpf_index stage) {
    const hpf_schedule started = start(faces, stage, true, faces->pairings.items, faces->pairings.count);
    if (started.sends.count > 0)
        HPF_PUSH(&faces->sent, started);
    while (faces->finished < faces->sent.count && hpf_schedule_test(&faces->sent.items[faces->finished]))
        finish(&faces->sent.items[faces->finished++]);
}

void hpf_faces_destroy(hpf_faces *faces) {
    if (!faces)
        return;
    while (faces->finished < faces->sent.count)
        finish(&faces->sent.items[faces->finished++]);
    HPF_FREE(&faces->sent);
    HPF_FREE(&faces->pairings);
    free((void *)faces->sections);
    free(faces);
}
