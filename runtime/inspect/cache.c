/* Each site keeps a few inspections, for the matrices, levels or colors that take turns in it. All processes
 * keep the same ones in the same order. */
#include "inspect/inspect.h"
#include "inspect/inspection.h"
#include <stdatomic.h>

enum { MOST_PER_SITE = 32 }; /* the bits of a set of them */
/* Bytes for the inspections of one site that were never used again. */
static const size_t budget = (size_t)32 << 20;

static LIST_HEAD(, hpf_inspection) cached;

/* What the threads have found since the last choice, a bit for each of the site's inspections: those that
 * were made for other arrays or variables, and those that were made from other contents. */
enum { FOREIGN, STALE };
static struct {
    _Alignas(128) _Atomic uint32_t bits[2];
} mismatches;

/* The first from `inspection` on that belongs to the subject's site. */
static hpf_inspection *next_at(hpf_inspection *inspection, const hpf_subject *subject) {
    while (inspection && inspection->site != subject->nest->hpf_site)
        inspection = LIST_NEXT(inspection, by_use);
    return inspection;
}

#define HPF_EACH_AT_SITE(each, subject)                                                                      \
    for (hpf_inspection *each = next_at(LIST_FIRST(&cached), subject); each;                                 \
         each = next_at(LIST_NEXT(each, by_use), subject))

static bool has_same_keys(const hpf_inspection *inspection, const hpf_subject *subject) {
    return hpf_buffers_are_equal(&inspection->common_key, &subject->common_key) &&
           hpf_buffers_are_equal(&inspection->own_key, &subject->own_key);
}

size_t hpf_inspections_weight(const hpf_subject *subject) {
    size_t weight = 0;
    HPF_EACH_AT_SITE(each, subject)
        weight += has_same_keys(each, subject) && !each->expires ? each->weight : 0;
    return weight;
}

void hpf_inspections_judge(const hpf_subject *subject, int thread) {
    uint32_t found[2] = {0, 0};
    uint32_t bit = 1;
    HPF_EACH_AT_SITE(each, subject) {
        if (each->is_whole || !has_same_keys(each, subject))
            found[FOREIGN] |= bit;
        else if (each->expires || !hpf_snapshots_hold(each, subject, thread))
            found[STALE] |= bit;
        bit <<= 1;
    }
    for (int kind = FOREIGN; kind <= STALE; kind++)
        if (found[kind])
            mismatches.bits[kind] |= found[kind];
}

/* Whether some process may have compared memory that the others do not have. */
static bool needs_agreement(const hpf_subject *subject) {
    HPF_EACH_AT_SITE(each, subject) {
        if (each->is_whole || !hpf_buffers_are_equal(&each->common_key, &subject->common_key))
            continue;
        if (subject->may_differ)
            return true;
        for (int n = 0; n < each->input_count; n++)
            if (each->seen[n].has_snapshot && each->seen[n].stamp.version != subject->inputs[n]->version)
                return true;
    }
    return false;
}

static void destroy(hpf_inspection *inspection) {
    LIST_REMOVE(inspection, by_use);
    for (int t = 0; t < hpf_thread_count(); t++)
        hpf_inspector_state_destroy(inspection->states[t], inspection);
    for (int k = 0; k < inspection->lookup_count; k++)
        hpf_halo_destroy(&inspection->halos[k]);
    HPF_FREE(&inspection->common_key);
    HPF_FREE(&inspection->own_key);
    free((void *)inspection->states);
    free(inspection->halos);
    free(inspection->seen);
    free(inspection);
}

void hpf_inspections_unload(hpf_module library) {
    for (hpf_inspection *each = LIST_FIRST(&cached), *next; each; each = next) {
        next = LIST_NEXT(each, by_use);
        if (!hpf_module_holds(library, each->site))
            continue;
        each->site = NULL;
        if (hpf_in_step())
            destroy(each);
    }
}

/* A mapped input gets a snapshot once its version has been seen to advance; most never need one. */
static hpf_inspection *create(const hpf_subject *subject, const hpf_inspection *predecessor, bool is_direct) {
    const hpf_inspector *inspector = subject->inspector;
    hpf_inspection *result = hpf_new(1, sizeof *result);
    result->site = subject->nest->hpf_site;
    result->lookup_count = inspector->hpf_lookup_count;
    result->input_count = inspector->hpf_input_count;
    result->trace_count = inspector->hpf_trace_count;
    hpf_buffer_append(&result->common_key, subject->common_key.items, subject->common_key.count);
    hpf_buffer_append(&result->own_key, subject->own_key.items, subject->own_key.count);
    result->states =
        (hpf_inspector_state **)hpf_new((size_t)hpf_thread_count(), sizeof(hpf_inspector_state *));
    for (int t = 0; t < hpf_thread_count(); t++)
        result->states[t] = hpf_inspector_state_create(subject, t, !is_direct);
    result->is_direct = is_direct;
    result->halos = hpf_new((size_t)result->lookup_count, sizeof *result->halos);
    result->seen = hpf_new((size_t)result->input_count + 1, sizeof *result->seen);
    for (int n = 0; n < result->input_count; n++) {
        const hpf_array *array = subject->inputs[n];
        const hpf_input_state *before = predecessor ? &predecessor->seen[n] : NULL;
        if (array)
            result->seen[n] =
                (hpf_input_state){hpf_stamp_of(array), before && (before->has_snapshot ||
                                                                  before->stamp.version != array->version)};
    }
    return result;
}

void hpf_inspection_restart_with_slots(hpf_inspection *inspection, const hpf_subject *subject) {
    inspection->is_direct = inspection->failed = false;
    for (int t = 0; t < hpf_thread_count(); t++) {
        hpf_inspector_state_destroy(inspection->states[t], inspection);
        inspection->states[t] = hpf_inspector_state_create(subject, t, true);
    }
}

static bool has_lost_an_input(const hpf_inspection *inspection) {
    for (int n = 0; n < inspection->input_count; n++)
        if (inspection->seen[n].stamp.address && !hpf_stamp_find(inspection->seen[n].stamp))
            return true;
    return false;
}

static void make_room(const hpf_loop_site *site) {
    int count = 1;
    size_t idle = 0;
    for (hpf_inspection *each = LIST_FIRST(&cached), *next; each; each = next) {
        next = LIST_NEXT(each, by_use);
        const bool is_here = each->site == site;
        if (has_lost_an_input(each) ||
            (is_here && (count == MOST_PER_SITE || (!each->reused && idle > budget)))) {
            destroy(each);
        } else if (is_here) {
            count++;
            idle += each->reused ? 0 : each->weight;
        }
    }
}

/* The site's latest inspection for these layouts, of the one kind or the other. */
static hpf_inspection *latest_like(const hpf_subject *subject, bool is_whole) {
    HPF_EACH_AT_SITE(each, subject)
        if (each->is_whole == is_whole && hpf_buffers_are_equal(&each->common_key, &subject->common_key))
            return each;
    return NULL;
}

/* For a run that no inspection holds for. Whole arrays serve it if that is free, as on one process; or if the
 * last inspection was never reused, and fetching them costs far less than another. */
static hpf_inspection *choose_whole(const hpf_subject *subject, bool *is_new) {
    const double first_patience = 2, growth = 4;
    const hpf_inspection *last = latest_like(subject, false);
    const double effort = subject->suits_windows ? hpf_whole_windows_effort(subject) : -1;
    if (effort < 0 || (effort > 0 && (!last || last->reused || 2 * effort > subject->effort)))
        return NULL;
    hpf_inspection *whole = latest_like(subject, true);
    if (whole && whole->failed)
        return NULL;
    if (whole && whole->spent > whole->patience * subject->effort) {
        whole->spent = 0;
        whole->patience *= growth;
        return NULL;
    }
    if ((*is_new = !whole)) {
        whole = create(subject, NULL, true);
        whole->is_whole = whole->reused = true;
        whole->patience = first_patience;
        make_room(whole->site);
    } else {
        LIST_REMOVE(whole, by_use);
    }
    whole->spent += effort;
    LIST_INSERT_HEAD(&cached, whole, by_use);
    return whole;
}

hpf_inspection *hpf_inspections_choose(const hpf_subject *subject, bool *is_new) {
    uint32_t found[2] = {atomic_exchange(&mismatches.bits[FOREIGN], 0),
                         atomic_exchange(&mismatches.bits[STALE], 0)};
    if (needs_agreement(subject))
        hpf_all_or(found, sizeof found);
    hpf_inspection *chosen = next_at(LIST_FIRST(&cached), subject);
    uint32_t bit = 1;
    for (; chosen && found[FOREIGN] & bit; bit <<= 1)
        chosen = next_at(LIST_NEXT(chosen, by_use), subject);
    const bool holds = chosen && !(found[STALE] & bit);
    hpf_inspection *whole = holds ? NULL : choose_whole(subject, is_new);
    if (whole)
        return whole;
    if ((*is_new = !holds)) {
        hpf_inspection *stale = chosen;
        /* Where the last one's elements were too far apart, these will be too. */
        const hpf_inspection *last = latest_like(subject, false);
        chosen = create(subject, stale, subject->suits_windows && (!last || last->is_direct));
        if (stale)
            destroy(stale);
        make_room(chosen->site);
    } else {
        LIST_REMOVE(chosen, by_use);
        chosen->reused = true;
        for (int n = 0; n < chosen->input_count; n++)
            chosen->seen[n].stamp = hpf_stamp_of(subject->inputs[n]);
    }
    LIST_INSERT_HEAD(&cached, chosen, by_use);
    return chosen;
}
