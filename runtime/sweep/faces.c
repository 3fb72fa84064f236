/* Both ends of a message work out its elements from the same two boxes of iterations. */
#include "sweep/faces.h"
#include "process/process.h"
#include "transport/exchange.h"
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

/* A writer and a reader, of which this process is one. */
typedef struct {
    int partner;
    bool sends;
    hpf_range near[HPF_MAX_RANK];   /* the writer's trips on which the reader's may depend */
    hpf_range reader[HPF_MAX_RANK]; /* the reader's trips */
} pairing;

typedef struct parcel {
    STAILQ_ENTRY(parcel) order;
    hpf_schedule schedule;
    hpf_exchange *exchange;
} parcel;

struct hpf_faces {
    const hpf_course *course;
    const hpf_plan *plan;
    const hpf_target *targets;
    hpf_range own[HPF_MAX_RANK];
    pairing *pairings;
    size_t pairing_count;
    char **sections; /* for each view */
    STAILQ_HEAD(, parcel) under_way;
};

static void add_pairing(hpf_faces *faces, int partner, bool sends, const hpf_range other[]) {
    const hpf_range *writer = sends ? faces->own : other, *reader = sends ? other : faces->own;
    pairing found = {.partner = partner, .sends = sends};
    for (int level = 0; level < faces->course->depth; level++) {
        hpf_range needed = {reader[level].begin - faces->course->reach[level], reader[level].end};
        found.near[level] = hpf_range_meet(writer[level], needed);
        found.reader[level] = reader[level];
        if (hpf_range_is_empty(found.near[level]))
            return;
    }
    faces->pairings = hpf_resize(faces->pairings, faces->pairing_count + 1, sizeof *faces->pairings);
    faces->pairings[faces->pairing_count++] = found;
}

static void consider_partner(int partner, void *context) {
    hpf_faces *faces = context;
    hpf_range other[HPF_MAX_RANK];
    if (partner == faces->plan->processor || !hpf_course_box(faces->plan, partner, other))
        return;
    add_pairing(faces, partner, true, other);
    add_pairing(faces, partner, false, other);
}

static void find_pairings(hpf_faces *faces) {
    const hpf_home *home = &faces->plan->parts->home;
    hpf_range around[HPF_MAX_RANK];
    for (int level = 0; level < faces->course->depth; level++)
        around[level] = (hpf_range){faces->own[level].begin - faces->course->reach[level],
                                    faces->own[level].end + faces->course->reach[level]};
    hpf_run runs[HPF_MAX_RANK];
    hpf_runs indices[HPF_MAX_RANK];
    for (int dim = 0; dim < home->layout->rank; dim++) {
        runs[dim] = hpf_range_run(hpf_home_clamp(home, dim, hpf_term_in(home->dims[dim], around)));
        indices[dim] = (hpf_runs){&runs[dim], 1, 1};
    }
    hpf_visit_owners(home->layout, indices, consider_partner, faces);
}

hpf_faces *hpf_faces_create(const hpf_course *course, const hpf_plan *plan, const hpf_target targets[]) {
    hpf_faces *faces = hpf_new(1, sizeof *faces);
    *faces = (hpf_faces){.course = course, .plan = plan, .targets = targets};
    STAILQ_INIT(&faces->under_way);
    faces->sections = (char **)hpf_new((size_t)plan->view_count, sizeof(char *));
    for (int v = 0; v < plan->view_count; v++)
        faces->sections[v] = targets[v].array ? targets[v].array->section.origin : NULL;
    hpf_course_box(plan, plan->processor, faces->own);
    find_pairings(faces);
    return faces;
}

/* The elements that a use names in a box of trips. Returns whether there are any. */
static bool elements_of(const hpf_use *use, const hpf_range box[], hpf_range elements[]) {
    for (int dim = 0; dim < use->layout->rank; dim++) {
        elements[dim] = hpf_range_meet(hpf_term_in(use->dims[dim], box), hpf_dim_range(use->layout, dim));
        if (hpf_range_is_empty(elements[dim]))
            return false;
    }
    return true;
}

/* Keeps those of the written elements for which the reader has shadows, and returns whether there are any. */
static bool keep_read(const hpf_plan *plan, const hpf_use *written, const hpf_range reader[],
                      hpf_range elements[]) {
    hpf_range hull[HPF_MAX_RANK] = {{0}}, read[HPF_MAX_RANK];
    for (const hpf_use *use = plan->parts->uses; use < plan->parts->uses + plan->view_count; use++)
        if (use->place == HPF_SHADOWED && use->twin == written->twin && elements_of(use, reader, read))
            for (int dim = 0; dim < use->layout->rank; dim++)
                hull[dim] = hpf_range_hull(hull[dim], read[dim]);
    for (int dim = 0; dim < written->layout->rank; dim++) {
        elements[dim] = hpf_range_meet(elements[dim], hull[dim]);
        if (hpf_range_is_empty(elements[dim]))
            return false;
    }
    return true;
}

static void add_stores(const hpf_faces *faces, const pairing *to, const hpf_range box[],
                       hpf_schedule *schedule) {
    for (int v = 0; v < faces->plan->view_count; v++) {
        const hpf_use *use = &faces->plan->parts->uses[v];
        hpf_range elements[HPF_MAX_RANK];
        if (use->place == HPF_UNUSED || !hpf_use_is_written(use) || !elements_of(use, box, elements) ||
            !keep_read(faces->plan, use, to->reader, elements))
            continue;
        hpf_piece piece = {.window = v, .element = (size_t)use->element, .rank = use->layout->rank};
        for (int dim = 0; dim < piece.rank; dim++) {
            hpf_run run = hpf_range_run(elements[dim]);
            run.local_step = faces->targets[v].array->section.strides[dim];
            run.local = (run.first - use->starts[dim]) * run.local_step;
            hpf_runs_append(&piece.axes[dim], run);
        }
        (to->sends ? hpf_schedule_send : hpf_schedule_receive)(schedule, to->partner, &piece);
    }
}

/* A stage that leans is a box in each trip of level 0. */
static void add_stage(const hpf_faces *faces, const pairing *to, hpf_index stage, hpf_schedule *schedule) {
    hpf_index rows = faces->course->slope > 0 ? 1 : hpf_range_size(to->near[0]);
    for (hpf_index row = to->near[0].begin; row < to->near[0].end; row += rows) {
        hpf_range box[HPF_MAX_RANK];
        memcpy(box, to->near, sizeof box);
        box[0] = (hpf_range){row, row + rows};
        if (hpf_course_clip(faces->course, stage, box))
            add_stores(faces, to, box, schedule);
    }
}

/* Starts one direction of a stage's messages; returns NULL if there are none. */
static parcel *start(const hpf_faces *faces, hpf_index stage, bool sends) {
    hpf_schedule schedule = {0};
    for (size_t k = 0; k < faces->pairing_count; k++)
        if (faces->pairings[k].sends == sends)
            add_stage(faces, &faces->pairings[k], stage, &schedule);
    if (schedule.send_count + schedule.receive_count == 0)
        return NULL;
    parcel *started = hpf_new(1, sizeof *started);
    started->schedule = schedule;
    started->exchange = hpf_exchange_create(&started->schedule);
    hpf_exchange_begin(started->exchange, faces->sections, sends);
    return started;
}

static void finish(parcel *started) {
    hpf_exchange_end(started->exchange);
    hpf_exchange_destroy(started->exchange);
    hpf_schedule_destroy(&started->schedule);
    free(started);
}

static void finish_sends(hpf_faces *faces, bool waits) {
    for (parcel *oldest; (oldest = STAILQ_FIRST(&faces->under_way));) {
        if (!waits && !hpf_exchange_test(oldest->exchange))
            return;
        STAILQ_REMOVE_HEAD(&faces->under_way, order);
        finish(oldest);
    }
}

void hpf_faces_receive(hpf_faces *faces, hpf_index stage) {
    parcel *started = start(faces, stage, false);
    if (started)
        finish(started);
}

void hpf_faces_send(hpf_faces *faces, hpf_index stage) {
    parcel *started = start(faces, stage, true);
    if (started)
        STAILQ_INSERT_TAIL(&faces->under_way, started, order);
    finish_sends(faces, false);
}

void hpf_faces_destroy(hpf_faces *faces) {
    if (!faces)
        return;
    finish_sends(faces, true);
    free(faces->pairings);
    free((void *)faces->sections);
    free(faces);
}
