/* Finding the arrays of a nest's lookups and inputs. This runs for every run of the nest. */
#include "access/access.h"
#include "inspect/inspection.h"
#include <hpf/access.h>

/* A whole copy must be small, and pay for itself: a request on demand takes as long as this many bytes. */
static const size_t largest_copy = (size_t)128 << 20, bytes_per_request = 4096;

static const int changes = HPF_WRITES | HPF_ACCUMULATES;

static size_t offset_in(const hpf_array *array, const volatile void *address) {
    return (uintptr_t)address - (uintptr_t)array->address;
}

/* Whether each unit is an element, or a row that is not divided. */
static bool has_whole_units(const hpf_array *array, const hpf_lookup *lookup) {
    size_t size = array->element;
    for (int dim = array->layout->rank - 1; size < lookup->hpf_unit && dim > 0; dim--) {
        if (array->layout->dims[dim].axis >= 0)
            return false;
        size *= (size_t)array->layout->dims[dim].extent;
    }
    return size == lookup->hpf_unit && size > 0 &&
           (hpf_index)offset_in(array, lookup->hpf_root) % (hpf_index)size == 0;
}

static bool is_worth_a_copy(const hpf_array *array, const hpf_nest *nest) {
    const double iterations = hpf_levels_volume(nest->hpf_levels, nest->hpf_depth);
    return array->size <= largest_copy && (double)array->size <= iterations * (double)bytes_per_request;
}

/* Whether a process owns one block of whole rows, which its section then has as the array does. */
static bool suits_window(const hpf_array *array) {
    for (int dim = 1; dim < array->layout->rank; dim++)
        if (array->layout->dims[dim].axis >= 0)
            return false;
    return array->size > 0 && hpf_dim_is_contiguous(array->layout, 0);
}

static bool suits(const hpf_array *array, const hpf_lookup *lookup, const hpf_nest *nest) {
    if (!array)
        return !lookup->hpf_root || (!(lookup->hpf_flags & changes) && lookup->hpf_unit > 0 &&
                                     (!HPF_IN_ARENA(lookup->hpf_root) || hpf_array_near(lookup->hpf_root)));
    if (array->is_template)
        return false;
    if (lookup->hpf_flags & HPF_REPLICATED)
        return is_worth_a_copy(array, nest);
    if (HPF_PROCESSES && lookup->hpf_flags & HPF_RANGES && !suits_window(array))
        return false;
    return has_whole_units(array, lookup);
}

static bool is_written(const hpf_subject *subject, const hpf_array *array, const hpf_plan *plan,
                       const hpf_target targets[]) {
    for (int v = 0; v < plan->view_count; v++)
        if (targets[v].array == array && subject->nest->hpf_views[v].hpf_flags & HPF_WRITES)
            return true;
    for (int k = 0; k < subject->inspector->hpf_lookup_count; k++)
        if (subject->bindings[k].array == array && subject->inspector->hpf_lookups[k].hpf_flags & changes)
            return true;
    return false;
}

static void join_group(hpf_subject *subject, int number) {
    const hpf_lookup *lookups = subject->inspector->hpf_lookups;
    hpf_binding *own = &subject->bindings[number];
    const int kind = HPF_OLD | HPF_ACCUMULATES | HPF_RANGES | HPF_REPLICATED | HPF_ABSORBED;
    for (int k = 0; own->array && k < number; k++) {
        hpf_binding *other = &subject->bindings[k];
        if (other->array == own->array && !((other->flags ^ own->flags) & kind) &&
            lookups[k].hpf_reduction == lookups[number].hpf_reduction &&
            (!hpf_has_slots(own->flags) || lookups[k].hpf_unit == lookups[number].hpf_unit)) {
            own->group = k;
            other->flags |= own->flags;
            return;
        }
    }
}

/* Whether an element that the nest stores could lie in two places, so that an iteration misses its own store.
 */
static bool splits_elements(const hpf_subject *subject, int group, const hpf_plan *plan,
                            const hpf_target targets[]) {
    const hpf_binding *own = &subject->bindings[group];
    if (own->flags & HPF_OLD || !is_written(subject, own->array, plan, targets))
        return false;
    for (int k = 0; k < subject->inspector->hpf_lookup_count; k++) {
        const hpf_binding *other = &subject->bindings[k];
        if (other->array == own->array && other->group != group && !(other->flags & HPF_OLD))
            return true;
    }
    /* Views in the section are safe: what they name, the lookups use in place too. */
    const hpf_place safe = own->flags & (HPF_REPLICATED | HPF_ACCUMULATES) ? HPF_UNUSED : HPF_LOCAL;
    HPF_EACH_USE(use, plan)
        if (targets[use->view].array == own->array && use->place > safe)
            return true;
    return false;
}

static bool bind_lookups(hpf_subject *subject, const hpf_plan *plan, const hpf_target targets[],
                         bool is_direct) {
    const hpf_lookup *lookups = subject->inspector->hpf_lookups;
    const int count = subject->inspector->hpf_lookup_count;
    for (int k = 0; k < count; k++) {
        subject->bindings[k] =
            (hpf_binding){hpf_array_find_mapped(lookups[k].hpf_root), k, lookups[k].hpf_flags};
        if (lookups[k].hpf_flags & HPF_ABSORBED && !is_direct)
            subject->bindings[k].array = NULL;
        else if (!suits(subject->bindings[k].array, &lookups[k], subject->nest))
            return false;
    }
    for (int k = 0; k < count; k++) {
        hpf_binding *binding = &subject->bindings[k];
        if (!binding->array || !is_written(subject, binding->array, plan, targets))
            binding->flags &= ~HPF_OLD;
        join_group(subject, k);
    }
    for (int k = 0; k < count; k++) {
        subject->bindings[k].flags = subject->bindings[subject->bindings[k].group].flags;
        if (hpf_leads_group(subject, k) && splits_elements(subject, k, plan, targets))
            return false;
    }
    return true;
}

static void add_word(hpf_buffer *key, uint64_t word) { hpf_buffer_append(key, &word, sizeof word); }

static void add_root(hpf_subject *subject, const hpf_array *array, const volatile void *root) {
    add_word(&subject->common_key, array ? array->layout->id + 1 : 0);
    add_word(&subject->common_key, array ? array->element : 0);
    add_word(array ? &subject->common_key : &subject->own_key,
             array ? offset_in(array, root) : (uintptr_t)root);
    subject->may_differ |= !array;
}

/* Slots depend on a section's strides, which the shadows of inner dimensions change. */
static void add_strides(hpf_subject *subject, const hpf_array *array) {
    for (int dim = 1; array && dim < array->layout->rank; dim++) {
        add_word(&subject->own_key, (uint64_t)array->section.strides[dim - 1]);
        subject->may_differ |= array->layout->dims[dim].axis >= 0;
    }
}

static void add_settings(hpf_subject *subject) {
    const hpf_inspector *inspector = subject->inspector;
    for (int k = 0; k < inspector->hpf_setting_count; k++)
        hpf_buffer_append(&subject->own_key, inspector->hpf_settings[k].hpf_bytes_at,
                          inspector->hpf_settings[k].hpf_size);
}

/* A lookup's array counts by its layout, so that arrays which take turns share an inspection. */
static void make_keys(hpf_subject *subject, const hpf_plan *plan) {
    const hpf_inspector *inspector = subject->inspector;
    add_word(&subject->common_key, plan->id << 1 | subject->suits_windows);
    for (int k = 0; k < inspector->hpf_lookup_count; k++) {
        const hpf_binding *binding = &subject->bindings[k];
        if (binding->flags & HPF_ABSORBED && !subject->suits_windows)
            continue;
        add_root(subject, binding->array, inspector->hpf_lookups[k].hpf_root);
        add_strides(subject, binding->array);
        add_word(&subject->common_key, (uint64_t)binding->group << 32 | (uint64_t)binding->flags);
        add_word(&subject->common_key, inspector->hpf_lookups[k].hpf_unit);
    }
    for (int k = 0; k < inspector->hpf_input_count; k++) {
        add_root(subject, subject->inputs[k], inspector->hpf_inputs[k].hpf_root);
        add_word(&subject->common_key, subject->inputs[k] ? subject->inputs[k]->id : 0);
    }
    add_settings(subject);
}

/* The executor's tiles must come in the inspector's order, and copies would change it. */
static bool has_steady_tiles(const hpf_plan *plan) {
    bool any = false;
    for (int p = 0; p < plan->part_count; p++)
        any |= plan->parts[p].counted;
    return any && !plan->copies_first && !plan->fenced;
}

/* Old values need a copy of the process's own elements too, and threads that accumulate need cells of their
 * own. */
static bool suits_direct_executor(const hpf_subject *subject) {
    for (int k = 0; k < subject->inspector->hpf_lookup_count; k++) {
        const hpf_binding *binding = &subject->bindings[k];
        if (binding->flags & HPF_REPLICATED)
            continue;
        if (binding->array ? !suits_window(binding->array) : !subject->inspector->hpf_lookups[k].hpf_root)
            return false;
        if (binding->flags & HPF_OLD ||
            (binding->flags & HPF_ACCUMULATES && hpf_has_slots(binding->flags) && hpf_thread_count() > 1))
            return false;
    }
    return true;
}

/* Returns whether changes of the input can be followed. With processes off, stores advance no version. A root
 * beside its array, as for subscripts that count from 1, does not tell whose version counts. */
static bool bind_input(hpf_subject *subject, int number) {
    const volatile void *root = subject->inspector->hpf_inputs[number].hpf_root;
    const hpf_array *array = subject->inputs[number] = HPF_PROCESSES ? hpf_array_near(root) : NULL;
    return array ? array->copied_in == 0 : !(HPF_PROCESSES && HPF_IN_ARENA(root));
}

static void start_binding(hpf_subject *subject, const hpf_nest *nest) {
    const hpf_inspector *inspector = subject->inspector = nest->hpf_inspection;
    subject->nest = nest;
    subject->bindings =
        hpf_resize(subject->bindings, (size_t)inspector->hpf_lookup_count, sizeof *subject->bindings);
    subject->inputs = (hpf_array **)hpf_resize((void *)subject->inputs,
                                               (size_t)inspector->hpf_input_count + 1, sizeof(hpf_array *));
    subject->common_key.count = subject->own_key.count = 0;
    subject->may_differ = subject->suits_windows = false;
}

bool hpf_subject_bind(hpf_subject *subject, const hpf_nest *nest, const hpf_plan *plan,
                      const hpf_target targets[]) {
    start_binding(subject, nest);
    subject->suits_windows = subject->inspector->hpf_has_direct_executor &&
                             bind_lookups(subject, plan, targets, true) && suits_direct_executor(subject);
    if (!has_steady_tiles(plan) || !(subject->suits_windows || bind_lookups(subject, plan, targets, false)))
        return false;
    for (int k = 0; k < subject->inspector->hpf_input_count; k++)
        if (!bind_input(subject, k))
            return false;

    make_keys(subject, plan);
    return true;
}

/* An input without a width is an array that the probe only takes addresses in, so its contents do not count.
 */
bool hpf_subject_bind_probe(hpf_subject *subject, const hpf_nest *nest) {
    start_binding(subject, nest);
    hpf_buffer_append(&subject->common_key, nest->hpf_levels, sizeof *nest->hpf_levels);
    bool can_follow = true;
    for (int k = 0; k < subject->inspector->hpf_input_count; k++) {
        const hpf_input *input = &subject->inspector->hpf_inputs[k];
        subject->inputs[k] = NULL;
        if (input->hpf_width > 0)
            can_follow &= bind_input(subject, k);
        if (input->hpf_width == 0 && HPF_IN_ARENA(input->hpf_root))
            add_word(&subject->common_key, (uintptr_t)input->hpf_root);
        else
            add_root(subject, subject->inputs[k], input->hpf_root);
        add_word(&subject->common_key, subject->inputs[k] ? subject->inputs[k]->id : 0);
    }
    add_word(&subject->common_key, can_follow);
    add_settings(subject);
    return can_follow;
}
