/* A halo holds the elements of one owner after another, so that each message lands in place. */
#include "array/share.h"
#include "inspect/inspection.h"

static void allocate_cells(hpf_halo *halo, size_t size) {
    halo->size = size;
    halo->cells = hpf_storage_require(size, "a halo");
}

/* The ghosts of the first `threads` threads get cells of their own, by owner and then by thread. */
static void lay_out(hpf_halo *halo, const hpf_inspection *inspection, int group, int threads, size_t unit,
                    hpf_request_list lists[]) {
    for (int t = 0; t < threads; t++) {
        HPF_EACH(ghost, &inspection->states[t]->ghosts[group]) {
            ghost->slot = (int)(lists[ghost->owner].size / unit);
            hpf_request_list_add(&lists[ghost->owner], ghost->position, unit);
        }
        for (int p = 0; p < hpf_process_count(); p++)
            hpf_request_list_divide(&lists[p]);
    }
    size_t size = 0;
    for (int p = 0; p < hpf_process_count(); size += lists[p++].size)
        lists[p].begin = size;
    allocate_cells(halo, size);
    for (int t = 0; t < threads; t++)
        HPF_EACH(ghost, &inspection->states[t]->ghosts[group])
            ghost->slot -= (int)((size - lists[ghost->owner].begin) / unit);
}

/* Threads share one cell for each element. */
static void lay_out_shared(hpf_halo *halo, const hpf_inspection *inspection, int group, size_t unit,
                           hpf_request_list lists[]) {
    hpf_ghosts *all = &inspection->states[0]->ghosts[group];
    for (int t = 1; t < hpf_thread_count(); t++)
        HPF_EACH(ghost, &inspection->states[t]->ghosts[group])
            ghost->slot = (int)hpf_ghosts_add(all, *ghost);
    lay_out(halo, inspection, group, 1, unit, lists);
    for (int t = 1; t < hpf_thread_count(); t++)
        HPF_EACH(ghost, &inspection->states[t]->ghosts[group])
            ghost->slot = all->items[ghost->slot].slot;
}

char *hpf_halo_cells(const hpf_halo *halo, const hpf_array *array) {
    return halo->cells ? halo->cells
                       : array->section.origin + ((hpf_index)halo->start - hpf_owned_bytes(array).begin);
}

static void create_halo(hpf_inspection *inspection, const hpf_subject *subject, int group) {
    const hpf_binding *binding = &subject->bindings[group];
    const size_t unit = subject->inspector->hpf_lookups[group].hpf_unit;
    hpf_halo *halo = &inspection->halos[group];
    if (binding->flags & HPF_REPLICATED) {
        allocate_cells(halo, binding->array->size);
        return;
    }
    HPF_AUTO hpf_request_list *lists = hpf_new((size_t)hpf_process_count(), sizeof *lists);
    if (binding->flags & HPF_ACCUMULATES)
        lay_out(halo, inspection, group, hpf_thread_count(), unit, lists);
    else
        lay_out_shared(halo, inspection, group, unit, lists);
    hpf_requests_schedule(&halo->schedule, binding->array, lists);
}

static size_t weigh(const hpf_inspection *inspection, const hpf_subject *subject) {
    size_t weight = 0;
    for (int k = 0; k < inspection->lookup_count; k++)
        if (hpf_leads_group(subject, k) && subject->bindings[k].flags & HPF_REPLICATED)
            weight += subject->bindings[k].array->size;
    for (int t = 0; t < hpf_thread_count(); t++) {
        const hpf_inspector_state *state = inspection->states[t];
        for (int k = 0; k < inspection->trace_count; k++)
            weight += (uintptr_t)state->shared.hpf_traces[k].hpf_next -
                      (uintptr_t)state->shared.hpf_traces[k].hpf_begin;
        for (int k = 0; k < inspection->lookup_count; k++)
            weight += state->ghosts[k].count *
                      (2 * subject->inspector->hpf_lookups[k].hpf_unit + sizeof(hpf_range));
        for (int k = 0; k < inspection->input_count; k++)
            weight += state->snapshots[k].bytes.count;
    }
    return weight;
}

/* In nanoseconds. */
static size_t effort_of(const hpf_inspection *inspection) {
    const double per_slot = 0.8, per_ghost = 2;
    double effort = 0;
    for (int t = 0; t < hpf_thread_count(); t++) {
        const hpf_inspector_state *state = inspection->states[t];
        for (int k = 0; k < inspection->lookup_count; k++)
            effort += per_ghost * (double)state->ghosts[k].count;
        for (const hpf_slot_trace *trace = state->shared.hpf_traces;
             trace < state->shared.hpf_traces + inspection->trace_count; trace++)
            effort += per_slot / hpf_thread_count() *
                      (double)((uintptr_t)trace->hpf_next - (uintptr_t)trace->hpf_begin) /
                      (double)sizeof(int);
    }
    return (size_t)effort;
}

bool hpf_halos_create(hpf_inspection *inspection, const hpf_subject *subject) {
    size_t failed = false;
    for (int t = 0; t < hpf_thread_count(); t++) {
        failed |= inspection->states[t]->failed;
        if (inspection->is_direct)
            hpf_inspector_state_forget_slots(inspection->states[t], inspection);
    }
    size_t news[] = {weigh(inspection, subject), failed, effort_of(inspection)};
    hpf_all_or(news, sizeof news);
    inspection->weight = news[0];
    inspection->effort = (double)news[2];
    inspection->failed = news[1] || !hpf_windows_create(inspection, subject);
    if (inspection->failed && !news[1] && inspection->is_direct && !inspection->is_whole &&
        inspection->trace_count > 0)
        return false;
    for (int t = 0; t < hpf_thread_count(); t++) {
        for (int k = 0; k < inspection->lookup_count; k++)
            hpf_named_clear(&inspection->states[t]->named[k]);
        if (inspection->failed)
            hpf_inspector_state_forget_slots(inspection->states[t], inspection);
    }
    for (int k = 0; k < inspection->lookup_count && !inspection->failed; k++)
        if (hpf_leads_group(subject, k) && !inspection->halos[k].is_window &&
            !(subject->bindings[k].flags & HPF_ABSORBED))
            create_halo(inspection, subject, k);
    return true;
}

static int columns_of(const hpf_inspector *inspector, int trace) {
    int columns = 0;
    for (int k = 0; k < inspector->hpf_lookup_count; k++)
        columns += hpf_has_slots(inspector->hpf_lookups[k].hpf_flags) &&
                   inspector->hpf_lookups[k].hpf_trace == trace;
    return columns;
}

enum { GROUP = 64 }; /* slots that are tested at once: most groups have no ghost */

static bool has_ghost(const int slots[GROUP]) {
    int all = 0;
    for (int k = 0; k < GROUP; k++)
        all |= slots[k];
    return all < 0;
}

static void renumber(hpf_slot_trace trace, int column, int columns, const hpf_ghosts *ghosts) {
    int *slots = trace.hpf_begin;
    const hpf_index count = trace.hpf_next - slots, skip = hpf_max(GROUP / columns, 1) * columns;
    for (hpf_index first = column; first < count; first += skip) {
        if (first + GROUP <= count && !has_ghost(slots + first))
            continue;
        for (hpf_index at = first; at < hpf_min(first + skip, count); at += columns)
            if (slots[at] < 0)
                slots[at] = ghosts->items[~slots[at]].slot;
    }
}

void hpf_halos_renumber(const hpf_inspection *inspection, const hpf_subject *subject, int thread) {
    const hpf_inspector_state *self = inspection->states[thread];
    for (int k = 0; k < inspection->lookup_count; k++) {
        const hpf_lookup *lookup = &subject->inspector->hpf_lookups[k];
        const hpf_ghosts *ghosts = &self->ghosts[subject->bindings[k].group];
        if (ghosts->count == 0)
            continue;
        renumber(self->shared.hpf_traces[lookup->hpf_trace], lookup->hpf_column,
                 columns_of(subject->inspector, lookup->hpf_trace), ghosts);
    }
    for (int k = 0; k < inspection->lookup_count; k++)
        hpf_ghosts_clear(&self->ghosts[k]);
}

void hpf_halo_destroy(hpf_halo *halo) {
    hpf_schedule_destroy(&halo->schedule);
    hpf_storage_destroy(halo->cells, halo->size);
    free(halo->thread_starts);
}
