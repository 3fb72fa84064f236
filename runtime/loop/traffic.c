/* All views that travel for the same reason share one route, and so one message for each partner. */
#include "loop/traffic.h"
#include "comm/waits.h"

/* A run uses up to four routes. The others remember which views were still valid in earlier runs. */
enum { ROUTES = 7, MOST_MARKS = 64 };

typedef struct {
    bool *carries; /* for each use */
    hpf_schedule schedule;
} route;

struct hpf_traffic {
    route *routes[ROUTES]; /* the most recently used first */
    route *reading, *updating, *replacing, *overwriting;
    char **bases;                       /* the section of each view, then the buffer of each use */
    hpf_index (*strides)[HPF_MAX_RANK]; /* of each view's section, as the routes assume them */
};

/* The shadows of an array that are valid at one version. */
typedef struct {
    uint64_t version;
    int count;
    uint64_t marks[MOST_MARKS];
} shadow_state;

static bool has_mark(const shadow_state *state, uint64_t mark) {
    for (int k = 0; k < state->count; k++)
        if (state->marks[k] == mark)
            return true;
    return false;
}

/* Returns whether the window is valid, and notes that it is about to be. */
static bool claim_shadows(const hpf_use *use, hpf_array *array) {
    if (!array->shadow_state)
        array->shadow_state = hpf_new(1, sizeof(shadow_state));
    shadow_state *state = array->shadow_state;
    if (state->version != array->version)
        state->count = 0;
    state->version = array->version;
    bool valid = true;
    HPF_EACH_SHARER(sharer, use)
    for (int k = 0; k < sharer->mark_count; k++) {
        if (has_mark(state, sharer->marks[k]))
            continue;
        valid = false;
        state->count %= MOST_MARKS;
        state->marks[state->count++] = sharer->marks[k];
    }
    return valid;
}

/* Whether the iterations store every element that the schedule names. */
static bool overwrites_window(const hpf_use *use, const hpf_plan *plan) {
    if (use->place != HPF_GATHERED ||
        (use->flags & (HPF_OVERWRITES | HPF_READS | HPF_GUARDED)) != HPF_OVERWRITES)
        return false;
    for (int dim = 0; dim < use->layout->rank; dim++)
        if (!hpf_term_is_exact(use->dims[dim]))
            return false;
    return !hpf_levels_have_hull(plan->levels, plan->depth);
}

hpf_intent hpf_use_intent(const hpf_use *use, const hpf_plan *plan) {
    if (use->place <= HPF_LOCAL || use->is_carried)
        return HPF_STAYS;
    if (hpf_use_is_written(use) && !(plan->flags & HPF_SWEPT))
        return overwrites_window(use, plan) ? HPF_OVERWRITTEN
               : use->is_exclusive          ? HPF_REPLACED
                                            : HPF_UPDATED;
    return HPF_READ;
}

static hpf_intent intent_of(hpf_use *use, hpf_array *array, const hpf_plan *plan) {
    const hpf_intent first = hpf_use_intent(use, plan);
    if (first != HPF_READ || plan->rounds > 1)
        return first;
    return (use->place == HPF_SHADOWED ? claim_shadows(use, array) : hpf_stamp_renew(&use->held, array))
               ? HPF_STAYS
               : HPF_READ;
}

static void destroy_route(route *r) {
    if (!r)
        return;
    hpf_schedule_destroy(&r->schedule);
    free(r->carries);
    free(r);
}

static route *create_route(const hpf_plan *plan, hpf_intent wanted) {
    route *r = hpf_new(1, sizeof *r);
    r->carries = hpf_new((size_t)hpf_plan_use_count(plan), sizeof *r->carries);
    for (int n = 0; n < hpf_plan_use_count(plan); n++) {
        const hpf_use *use = hpf_plan_use(plan, n);
        hpf_endpoint endpoint = {&r->schedule, plan->processor,      plan->round,
                                 use->view,    plan->view_count + n, plan->traffic->strides[use->view]};
        if ((r->carries[n] = use->intent == wanted))
            hpf_use_schedule(use, &endpoint);
    }
    return r;
}

/* Whether the route carries exactly the uses with this intent. A null route carries none. */
static bool serves(const route *r, const hpf_plan *plan, hpf_intent wanted) {
    for (int n = 0; n < hpf_plan_use_count(plan); n++)
        if ((r && r->carries[n]) != (hpf_plan_use(plan, n)->intent == wanted))
            return false;
    return true;
}

/* The route for the uses with this intent, or NULL if there are none. */
static route *find_route(const hpf_plan *plan, hpf_intent wanted) {
    if (serves(NULL, plan, wanted))
        return NULL;
    route **routes = plan->traffic->routes;
    int k = 0;
    while (k < ROUTES && routes[k] && !serves(routes[k], plan, wanted))
        k++;
    if (k == ROUTES) {
        destroy_route(routes[--k]);
        routes[k] = NULL;
    }
    route *found = routes[k] ? routes[k] : create_route(plan, wanted);
    for (; k > 0; k--)
        routes[k] = routes[k - 1];
    return routes[0] = found;
}

void hpf_traffic_forget(hpf_plan *plan) {
    for (int k = 0; plan->traffic && k < ROUTES; k++) {
        destroy_route(plan->traffic->routes[k]);
        plan->traffic->routes[k] = NULL;
    }
}

static void widen_shadows(hpf_array *array, hpf_index widths[][2]) {
    for (int dim = 0; dim < array->layout->rank; dim++)
        if (widths[dim][0] > array->section.shadow[dim][0] ||
            widths[dim][1] > array->section.shadow[dim][1]) {
            hpf_array_grow_shadows(array, (const hpf_index(*)[2])widths);
            return;
        }
}

/* Arrays that take turns in a view get the same shadows, and so the same strides and routes. */
static void adopt_section(hpf_plan *plan, int v, const hpf_target *target) {
    const hpf_section *section = &target->array->section;
    int rank = target->array->layout->rank;
    plan->traffic->bases[v] = section->origin;
    if (memcmp(plan->traffic->strides[v], section->strides, (size_t)rank * sizeof(hpf_index)) == 0)
        return;
    hpf_traffic_forget(plan);
    memcpy(plan->traffic->strides[v], section->strides, sizeof section->strides);
    for (int dim = 1; dim < rank; dim++)
        memcpy(plan->widths[target->twin][dim], section->shadow[dim], sizeof section->shadow[dim]);
}

static bool travels(const hpf_plan *plan, int v) {
    for (int p = 0; p < plan->part_count; p++)
        if (plan->parts[p].uses[v].place > HPF_LOCAL)
            return true;
    return false;
}

static void create_traffic(hpf_plan *plan) {
    size_t views = (size_t)plan->view_count, uses = (size_t)hpf_plan_use_count(plan);
    hpf_traffic *traffic = plan->traffic = hpf_new(1, sizeof *traffic);
    traffic->bases = hpf_new(views + uses, sizeof(char *));
    traffic->strides = hpf_new(views, sizeof *traffic->strides);
}

void hpf_traffic_destroy(hpf_plan *plan) {
    hpf_traffic *traffic = plan->traffic;
    if (!traffic)
        return;
    hpf_traffic_forget(plan);
    free((void *)traffic->bases);
    free(traffic->strides);
    free(traffic);
}

/* Whose elements a process waits for, by the sides on which the use leaves its home. */
static int senders_of(const hpf_use *use) {
    const hpf_home *home = &use->part->home;
    if (use->place != HPF_SHADOWED || use->intent != HPF_READ || use->layout->rank != home->layout->rank)
        return HPF_FOR_ALL;
    int whom = 0;
    for (int dim = 0; dim < use->layout->rank; dim++) {
        const hpf_term term = use->dims[dim], lead = home->dims[dim];
        if (!hpf_dim_is_divided(use->layout, dim))
            continue;
        if (!hpf_terms_move_alike(term, lead))
            return HPF_FOR_ALL;
        whom |= (term.low < lead.low ? HPF_FOR_EARLIER : 0) | (term.high > lead.low ? HPF_FOR_LATER : 0);
    }
    return whom;
}

/* Decides what travels, and returns whether the loop may store to something that is being sent. */
static bool assign_intents(const hpf_plan *plan, const hpf_target targets[]) {
    char **buffer = plan->traffic->bases + plan->view_count;
    bool sources_change = false;
    HPF_EACH_USE(use, plan) {
        *buffer++ = hpf_use_holder(use)->buffer;
        use->intent = intent_of(use, targets[use->view].array, plan);
        if (use->intent != HPF_STAYS)
            hpf_waits_note(senders_of(use));
        sources_change |= use->intent == HPF_READ && use->array_is_written;
    }
    return sources_change;
}

void hpf_traffic_widen(const hpf_plan *plan, const hpf_target targets[]) {
    for (int v = 0; v < plan->view_count; v++)
        if (targets[v].array && targets[v].twin == v)
            widen_shadows(targets[v].array, plan->widths[v]);
}

bool hpf_traffic_fetch(hpf_plan *plan, const hpf_target targets[]) {
    if (!plan->traffic)
        create_traffic(plan);
    hpf_traffic_widen(plan, targets);
    for (int v = 0; v < plan->view_count; v++)
        if (travels(plan, v))
            adopt_section(plan, v, &targets[v]);

    hpf_traffic *traffic = plan->traffic;
    bool sources_change = assign_intents(plan, targets);
    traffic->overwriting = find_route(plan, HPF_OVERWRITTEN);
    traffic->updating = find_route(plan, HPF_UPDATED);
    traffic->replacing = find_route(plan, HPF_REPLACED);
    traffic->reading = find_route(plan, HPF_READ);
    if (traffic->updating) {
        hpf_schedule_begin(&traffic->updating->schedule, traffic->bases, HPF_CHANGES_RETURN);
        hpf_schedule_end(&traffic->updating->schedule);
    }
    if (traffic->replacing) {
        hpf_schedule_begin(&traffic->replacing->schedule, traffic->bases, HPF_SOURCES_STAY);
        hpf_schedule_end(&traffic->replacing->schedule);
    }
    if (traffic->reading)
        hpf_schedule_begin(&traffic->reading->schedule, traffic->bases,
                           sources_change && plan->overlaps ? HPF_SOURCES_CHANGE : HPF_SOURCES_STAY);
    return traffic->reading;
}

void hpf_traffic_wait(hpf_plan *plan) {
    route *reading = plan->traffic->reading;
    if (!reading)
        return;
    hpf_schedule_end(&reading->schedule);
    HPF_EACH_USE(use, plan)
        if (use->collective && use->intent == HPF_READ)
            hpf_collective_complete(use);
}

void hpf_traffic_return(hpf_plan *plan) {
    hpf_traffic *traffic = plan->traffic;
    if (traffic->updating)
        hpf_schedule_return(&traffic->updating->schedule, traffic->bases, HPF_STORE_CHANGES);
    if (traffic->replacing)
        hpf_schedule_return(&traffic->replacing->schedule, traffic->bases, HPF_STORE_ALL);
    if (traffic->overwriting)
        hpf_schedule_return(&traffic->overwriting->schedule, traffic->bases, HPF_STORE_ALL);
}
