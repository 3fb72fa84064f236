/* One run of a nest with an inspector. Only one is under way at a time. */
#include "inspect/inspect.h"
#include "access/access.h"
#include "array/acquire.h"
#include "inspect/inspection.h"
#include "mapping/mapping.h"

static hpf_subject subject;
static hpf_inspection *current;
static bool is_built, is_all_counted;

void hpf_inspect_restore_layouts(const hpf_nest *nest) {
    for (int k = 0; HPF_PROCESSES && k < nest->hpf_inspection->hpf_lookup_count; k++) {
        hpf_array *array = hpf_array_find_mapped(nest->hpf_inspection->hpf_lookups[k].hpf_root);
        if (array && array->declared)
            hpf_array_restore(array);
    }
}

bool hpf_inspect_begin(const hpf_nest *nest, const hpf_plan *plan, const hpf_target targets[],
                       double effort) {
    subject.effort = effort;
    is_all_counted = hpf_plan_is_all_counted(plan);
    return hpf_subject_bind(&subject, nest, plan, targets);
}

void hpf_inspect_compare(int thread) { hpf_inspections_judge(&subject, thread); }

bool hpf_inspect_choose(void) {
    bool is_new;
    current = hpf_inspections_choose(&subject, &is_new);
    is_built = !is_new;
    if (is_new && current->is_whole)
        hpf_inspect_build();
    return is_built;
}

void hpf_inspect_keep_inputs(int thread) { hpf_snapshots_take(current, &subject, thread); }

bool hpf_inspect_build(void) {
    if (!(is_built = hpf_halos_create(current, &subject)))
        hpf_inspection_restart_with_slots(current, &subject);
    return is_built;
}

static char *const *windows_of(hpf_halo *halo, const hpf_array *array) {
    halo->bases[HPF_SECTION_WINDOW] = array->section.origin;
    halo->bases[HPF_HALO_WINDOW] = hpf_halo_cells(halo, array);
    return halo->bases;
}

/* Absorbed lookups have neither a window nor a halo if the executor reads slots. */
static bool has_elements(int group) {
    return hpf_leads_group(&subject, group) &&
           (current->is_direct || !(subject.bindings[group].flags & HPF_ABSORBED));
}

static void start_filling(int group) {
    const hpf_binding *binding = &subject.bindings[group];
    hpf_halo *halo = &current->halos[group];
    if (binding->flags & HPF_ACCUMULATES) {
        const hpf_root *root = &subject.nest->hpf_roots[subject.inspector->hpf_lookups[group].hpf_reduction];
        char *const cells = hpf_halo_cells(halo, binding->array);
        HPF_EACH(transfer, &halo->schedule.receives)
            HPF_EACH(stretch, &transfer->pieces.items->stretches)
                hpf_fill(cells + stretch->begin, (size_t)hpf_range_size(*stretch), root->hpf_identity,
                         root->hpf_element);
    } else if (hpf_stamp_renew(&halo->held, binding->array))
        return;
    else if (binding->flags & HPF_REPLICATED)
        hpf_shares_read(binding->array, 0, halo->cells, halo->size, true);
    else
        hpf_schedule_begin(&halo->schedule, windows_of(halo, binding->array),
                           binding->flags & HPF_WRITES ? HPF_CHANGES_RETURN : HPF_SOURCES_STAY);
}

bool hpf_inspect_gather(void) {
    if (current->failed)
        return false;
    for (int k = 0; k < current->lookup_count; k++)
        if (has_elements(k))
            hpf_window_make_room(&current->halos[k], subject.bindings[k].array);
    for (int k = 0; k < current->lookup_count; k++)
        if (has_elements(k))
            start_filling(k);
    for (int k = 0; k < current->lookup_count; k++)
        hpf_schedule_end(&current->halos[k].schedule);
    return true;
}

/* Biased bases may lie outside any object, so they are computed as integers. */
static void open_port(hpf_port *port, int number, int thread) {
    const hpf_binding *binding = &subject.bindings[number];
    const hpf_halo *halo = &current->halos[binding->group];
    const uintptr_t root = (uintptr_t)subject.inspector->hpf_lookups[number].hpf_root;
    if (!binding->array) {
        port->hpf_own = port->hpf_halo = (void *)root;
        port->hpf_shift = 0;
    } else if (hpf_has_slots(binding->flags) && !current->is_direct) {
        port->hpf_own = binding->array->section.origin;
        port->hpf_halo = halo->cells + halo->size;
    } else if (has_elements(binding->group)) {
        const size_t start = halo->thread_starts ? (size_t)halo->thread_starts[thread] : halo->start;
        port->hpf_shift =
            (uintptr_t)hpf_halo_cells(halo, binding->array) - start - (uintptr_t)binding->array->address;
        port->hpf_own = (void *)(root + port->hpf_shift);
    }
}

hpf_indirection *hpf_inspect_enter(int thread) {
    hpf_indirection *mine = &current->states[thread]->shared;
    if (!is_built)
        return mine;
    if (mine->hpf_inspects)
        hpf_halos_renumber(current, &subject, thread);
    mine->hpf_inspects = false;
    mine->hpf_is_direct = current->is_direct;
    for (int k = 0; k < current->trace_count; k++)
        mine->hpf_traces[k].hpf_next = mine->hpf_traces[k].hpf_begin;
    for (int k = 0; k < current->lookup_count; k++)
        open_port(&mine->hpf_ports[k], k, thread);
    return mine;
}

double hpf_inspect_effort(void) { return current->effort; }

void hpf_inspect_finish(void) {
    for (int k = 0; k < current->lookup_count; k++) {
        const hpf_binding *binding = &subject.bindings[k];
        hpf_halo *halo = &current->halos[k];
        if (!hpf_leads_group(&subject, k) || !(binding->flags & (HPF_WRITES | HPF_ACCUMULATES)))
            continue;
        hpf_schedule_return(&halo->schedule, windows_of(halo, binding->array),
                            binding->flags & HPF_ACCUMULATES ? HPF_COMBINE : HPF_STORE_CHANGES);
        hpf_commit(binding->array);
    }
}

/* Pairs come by process and then by thread, so reruns give the same bits. Tiles of the general body leave
 * their partial results with the accessors. */
hpf_index hpf_inspect_scatter(int root, void **into, void **from) {
    bool uses_accumulators = true;
    for (int k = 0; k < current->lookup_count; k++) {
        if (!(subject.bindings[k].flags & HPF_ACCUMULATES) ||
            subject.inspector->hpf_lookups[k].hpf_reduction != root)
            continue;
        uses_accumulators = !is_all_counted;
        const size_t size = hpf_leads_group(&subject, k)
                                ? hpf_schedule_next_pair(&current->halos[k].schedule, into, from)
                                : 0;
        if (size > 0)
            return (hpf_index)(size / subject.nest->hpf_roots[root].hpf_element);
    }
    return uses_accumulators ? hpf_access_scatter(root, into, from) : 0;
}
