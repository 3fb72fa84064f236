/* One run of a nest with an inspector. Only one is under way at a time. */
#include "inspect/inspect.h"
#include "access/access.h"
#include "access/replica.h"
#include "inspect/inspection.h"
#include "process/process.h"
#include <string.h>

static hpf_subject subject;
static hpf_verdict *verdicts; /* for each thread */
static hpf_inspection *current;
static bool is_built, is_all_counted;

/* The partial results that are being yielded. */
static struct {
    int group;
    hpf_batch batch;
} yielded;

bool hpf_inspect_begin(const hpf_nest *nest, const hpf_plan *plan, const hpf_target targets[]) {
    if (!verdicts)
        verdicts = hpf_new((size_t)hpf_thread_count(), sizeof *verdicts);
    is_all_counted = hpf_plan_is_all_counted(plan);
    return hpf_subject_bind(&subject, nest, plan, targets);
}

void hpf_inspect_compare(int thread) { verdicts[thread] = hpf_shelf_judge(&subject, thread); }

bool hpf_inspect_choose(void) {
    hpf_verdict all = {0, 0};
    for (int t = 0; t < hpf_thread_count(); t++)
        all = (hpf_verdict){all.foreign | verdicts[t].foreign, all.stale | verdicts[t].stale};
    bool is_new;
    current = hpf_shelf_choose(&subject, all, &is_new);
    is_built = !is_new;
    if (is_new && subject.is_all_local)
        hpf_inspect_build();
    return is_built;
}

void hpf_inspect_keep_inputs(int thread) { hpf_snapshots_take(current, &subject, thread); }

void hpf_inspect_build(void) {
    hpf_halos_create(current, &subject);
    is_built = true;
}

static void fill_with_identity(const hpf_halo *halo, const hpf_root *root) {
    if (halo->size > 0)
        memcpy(halo->cells, root->hpf_identity, root->hpf_element);
    for (size_t done = root->hpf_element; done < halo->size; done *= 2)
        memcpy(halo->cells + done, halo->cells, done < halo->size - done ? done : halo->size - done);
}

static bool holds_values(const hpf_halo *halo, const hpf_array *array) {
    return halo->holds && halo->held_id == array->id && halo->held_version == array->version;
}

static void start_filling(int group) {
    const hpf_binding *binding = &subject.bindings[group];
    hpf_halo *halo = &current->halos[group];
    if (binding->flags & HPF_ACCUMULATES)
        fill_with_identity(halo,
                           &subject.nest->hpf_roots[subject.inspector->hpf_lookups[group].hpf_reduction]);
    else if (holds_values(halo, binding->array))
        return;
    else if (binding->flags & HPF_REPLICATED)
        hpf_replica_read(binding->array, 0, halo->cells, halo->size, true);
    else
        hpf_route_fetch(&halo->route, binding->array, hpf_halo_cells(halo, binding->array));
}

static void finish_filling(int group) {
    const hpf_array *array = subject.bindings[group].array;
    hpf_halo *halo = &current->halos[group];
    if (!holds_values(halo, array))
        hpf_route_wait(&halo->route);
    halo->holds = true;
    halo->held_id = array->id;
    halo->held_version = array->version;
}

bool hpf_inspect_gather(void) {
    if (current->failed)
        return false;
    for (int k = 0; k < current->lookup_count; k++)
        if (hpf_leads_group(&subject, k))
            hpf_halo_make_room(&current->halos[k], subject.bindings[k].array);
    for (int k = 0; k < current->lookup_count; k++)
        if (hpf_leads_group(&subject, k))
            start_filling(k);
    for (int k = 0; k < current->lookup_count; k++)
        if (hpf_leads_group(&subject, k))
            finish_filling(k);
    return true;
}

/* Biased bases may lie outside any object, so they are computed as integers. */
static void open_port(hpf_port *port, int number) {
    const hpf_binding *binding = &subject.bindings[number];
    const hpf_halo *halo = &current->halos[binding->group];
    const hpf_lookup *lookup = &subject.inspector->hpf_lookups[number];
    const uintptr_t root = (uintptr_t)lookup->hpf_root;
    if (hpf_tests_subscript(lookup)) {
        hpf_port_start(port, lookup, binding->array);
        port->hpf_begin = (size_t)((hpf_index)(port->hpf_begin - root) / (hpf_index)lookup->hpf_unit);
        port->hpf_size /= lookup->hpf_unit;
    }
    if (!binding->array) {
        port->hpf_own = port->hpf_halo = binding->flags & HPF_REPLICATED ? NULL : (void *)root;
    } else if (hpf_has_slots(binding->flags)) {
        port->hpf_own = binding->array->section.origin;
        port->hpf_halo = halo->cells + halo->size;
    } else {
        const uintptr_t shift = (uintptr_t)hpf_halo_cells(halo, binding->array) - halo->start -
                                (uintptr_t)binding->array->address;
        port->hpf_own = (void *)(binding->flags & HPF_REPLICATED ? shift : root + shift);
    }
}

hpf_indirection *hpf_inspect_enter(int thread) {
    hpf_indirection *mine = &current->surveyors[thread]->shared;
    if (!is_built)
        return mine;
    if (mine->hpf_inspects)
        hpf_halos_renumber(current, &subject, thread);
    mine->hpf_inspects = false;
    for (int k = 0; k < current->trace_count; k++)
        mine->hpf_traces[k].hpf_next = mine->hpf_traces[k].hpf_begin;
    for (int k = 0; k < current->lookup_count; k++)
        open_port(&mine->hpf_ports[k], k);
    return mine;
}

double hpf_inspect_effort(void) { return current->effort; }

void hpf_inspect_finish(void) {
    for (int k = 0; k < current->lookup_count; k++) {
        const hpf_binding *binding = &subject.bindings[k];
        hpf_halo *halo = &current->halos[k];
        if (!hpf_leads_group(&subject, k) || !(binding->flags & (HPF_WRITES | HPF_ACCUMULATES)))
            continue;
        hpf_route_return(&halo->route, hpf_halo_cells(halo, binding->array));
        if (!(binding->flags & HPF_ACCUMULATES))
            hpf_route_store_changes(&halo->route, binding->array);
        binding->array->version++;
    }
}

/* Batches come by process and then by thread, so reruns give the same bits. */
static hpf_index next_batch(int root, void **into, void **from) {
    for (; yielded.group < current->lookup_count; yielded.group++) {
        const hpf_binding *binding = &subject.bindings[yielded.group];
        const hpf_route *route = &current->halos[yielded.group].route;
        if (!hpf_leads_group(&subject, yielded.group) || !(binding->flags & HPF_ACCUMULATES) ||
            subject.inspector->hpf_lookups[yielded.group].hpf_reduction != root)
            continue;
        if (hpf_route_next_batch(route, binding->array, &yielded.batch)) {
            *into = route->packed + yielded.batch.begin;
            *from = route->returned + yielded.batch.begin;
            return (hpf_index)(yielded.batch.size / subject.nest->hpf_roots[root].hpf_element);
        }
        yielded.batch = (hpf_batch){0};
    }
    return 0;
}

/* Tiles of the general body leave their partial results with the accessors. */
static bool uses_accumulators(int root) {
    for (int k = 0; k < current->lookup_count && is_all_counted; k++)
        if (subject.bindings[k].flags & HPF_ACCUMULATES &&
            subject.inspector->hpf_lookups[k].hpf_reduction == root)
            return false;
    return true;
}

hpf_index hpf_inspect_scatter(int root, void **into, void **from) {
    hpf_index count = next_batch(root, into, from);
    if (count == 0 && uses_accumulators(root))
        count = hpf_access_scatter(root, into, from);
    if (count == 0)
        yielded.group = 0;
    return count;
}
