/* Each site keeps a few inspections, for the matrices, levels or colors that take turns in it. All processes
 * keep the same ones in the same order. */
#include "inspect/inspection.h"
#include "process/process.h"
#include "process/unload.h"
#include <stdlib.h>
#include <string.h>

enum { MOST_PER_SITE = 32 }; /* the bits of a verdict */
/* Bytes for the inspections of one site that were never used again. */
static const size_t budget = (size_t)32 << 20;

static hpf_inspection *shelf;

static bool are_equal(const hpf_buffer *one, const hpf_buffer *other) {
    return one->size == other->size && (one->size == 0 || memcmp(one->bytes, other->bytes, one->size) == 0);
}

/* The first from `inspection` on that belongs to the subject's site. */
static hpf_inspection *next_at(hpf_inspection *inspection, const hpf_subject *subject) {
    while (inspection && inspection->site != subject->nest->hpf_site)
        inspection = inspection->next;
    return inspection;
}

static bool has_same_keys(const hpf_inspection *inspection, const hpf_subject *subject) {
    return are_equal(&inspection->common_key, &subject->common_key) &&
           are_equal(&inspection->own_key, &subject->own_key);
}

size_t hpf_shelf_weight(const hpf_subject *subject) {
    size_t weight = 0;
    for (hpf_inspection *each = next_at(shelf, subject); each; each = next_at(each->next, subject))
        weight += has_same_keys(each, subject) && !each->expires ? each->weight : 0;
    return weight;
}

hpf_verdict hpf_shelf_judge(const hpf_subject *subject, int thread) {
    hpf_verdict verdict = {0, 0};
    uint32_t bit = 1;
    for (hpf_inspection *each = next_at(shelf, subject); each; each = next_at(each->next, subject), bit <<= 1)
        if (!has_same_keys(each, subject))
            verdict.foreign |= bit;
        else if (each->expires || (!subject->is_all_local && !hpf_snapshots_hold(each, subject, thread)))
            verdict.stale |= bit;
    return verdict;
}

/* Whether some process may have compared memory that the others do not have. */
static bool needs_agreement(const hpf_subject *subject) {
    for (hpf_inspection *each = next_at(shelf, subject); each; each = next_at(each->next, subject)) {
        if (!are_equal(&each->common_key, &subject->common_key))
            continue;
        if (subject->may_differ)
            return true;
        for (int n = 0; n < each->input_count; n++)
            if (each->editions[n].has_snapshot && each->editions[n].version != subject->inputs[n]->version)
                return true;
    }
    return false;
}

static void unlink_from_shelf(const hpf_inspection *inspection) {
    hpf_inspection **link = &shelf;
    while (*link != inspection)
        link = &(*link)->next;
    *link = inspection->next;
}

static void destroy(hpf_inspection *inspection) {
    unlink_from_shelf(inspection);
    for (int t = 0; t < hpf_thread_count(); t++)
        hpf_surveyor_destroy(inspection->surveyors[t], inspection);
    for (int k = 0; k < inspection->lookup_count; k++)
        hpf_halo_destroy(&inspection->halos[k]);
    hpf_buffer_destroy(&inspection->common_key);
    hpf_buffer_destroy(&inspection->own_key);
    free((void *)inspection->surveyors);
    free(inspection->halos);
    free(inspection->editions);
    free(inspection);
}

void hpf_shelf_unload(hpf_library library) {
    for (hpf_inspection *each = shelf, *next; each; each = next) {
        next = each->next;
        if (!hpf_library_holds(library, each->site))
            continue;
        each->site = NULL;
        if (hpf_thread_state() == HPF_IN_STEP)
            destroy(each);
    }
}

static void copy_key(hpf_buffer *to, const hpf_buffer *from) {
    if (from->size > 0)
        memcpy(hpf_buffer_extend(to, from->size), from->bytes, from->size);
}

/* A mapped input gets a snapshot once its version has been seen to advance; most never need one. */
static hpf_inspection *create(const hpf_subject *subject, const hpf_inspection *predecessor) {
    const hpf_inspector *inspector = subject->inspector;
    hpf_inspection *result = hpf_new(1, sizeof *result);
    result->site = subject->nest->hpf_site;
    result->lookup_count = inspector->hpf_lookup_count;
    result->input_count = inspector->hpf_input_count;
    result->trace_count = inspector->hpf_trace_count;
    copy_key(&result->common_key, &subject->common_key);
    copy_key(&result->own_key, &subject->own_key);
    result->surveyors = (hpf_surveyor **)hpf_new((size_t)hpf_thread_count(), sizeof(hpf_surveyor *));
    for (int t = 0; t < hpf_thread_count(); t++)
        result->surveyors[t] = hpf_surveyor_create(subject, t);
    result->halos = hpf_new((size_t)result->lookup_count, sizeof *result->halos);
    result->editions = hpf_new((size_t)result->input_count + 1, sizeof *result->editions);
    for (int n = 0; n < result->input_count; n++) {
        const hpf_array *array = subject->inputs[n];
        const hpf_edition *before = predecessor ? &predecessor->editions[n] : NULL;
        if (array)
            result->editions[n] =
                (hpf_edition){array->address, array->id, array->version,
                              before && (before->has_snapshot || before->version != array->version)};
    }
    return result;
}

static bool has_lost_an_input(const hpf_inspection *inspection) {
    for (int n = 0; n < inspection->input_count; n++) {
        const hpf_edition *edition = &inspection->editions[n];
        const hpf_array *array = edition->address ? hpf_array_find(edition->address) : NULL;
        if (edition->address && (!array || array->id != edition->id))
            return true;
    }
    return false;
}

static void make_room(const hpf_loop_site *site) {
    int count = 1;
    size_t idle = 0;
    for (hpf_inspection *each = shelf, *next; each; each = next) {
        next = each->next;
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

hpf_inspection *hpf_shelf_choose(const hpf_subject *subject, hpf_verdict verdict, bool *is_new) {
    if (needs_agreement(subject))
        hpf_all_or(&verdict, sizeof verdict);
    hpf_inspection *chosen = next_at(shelf, subject);
    uint32_t bit = 1;
    for (; chosen && verdict.foreign & bit; bit <<= 1)
        chosen = next_at(chosen->next, subject);
    *is_new = !chosen || verdict.stale & bit;
    if (*is_new) {
        hpf_inspection *stale = chosen;
        chosen = create(subject, stale);
        if (stale)
            destroy(stale);
        make_room(chosen->site);
    } else {
        unlink_from_shelf(chosen);
        chosen->reused = true;
        for (int n = 0; n < chosen->input_count; n++)
            chosen->editions[n].version = subject->inputs[n] ? subject->inputs[n]->version : 0;
    }
    chosen->next = shelf;
    return shelf = chosen;
}
