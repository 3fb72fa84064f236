/* A window is a section with shadows that reach as far as the named elements do. Only those are fetched, and
 * only their pages take memory. A process that owns nothing has cells instead, and so has each of several
 * threads that accumulate. */
#include "array/share.h"
#include "inspect/inspection.h"

enum {
    PAGE = 4096,
    MANY_STRETCHES = 64, /* of one owner: they become one, if that is at most MOST_WASTE times as long */
    MOST_WASTE = 3,
    LARGEST_WHOLE = 32 << 20,  /* bytes of all arrays of a nest */
    LEAST_WANDERING = 8 << 20, /* bytes that earlier windows may leave in the shadows */
    LONG_REACH = 64 << 20      /* a limit on addresses might refuse a window of more bytes */
};

/* Nanoseconds. */
static const double per_byte = 0.15, per_byte_returned = 0.3, per_stretch = 4;

hpf_range hpf_owned_bytes(const hpf_array *array) {
    int by_dim[HPF_MAX_RANK];
    if (!hpf_layout_place(array->layout, hpf_process_rank(), by_dim))
        return (hpf_range){0, 0};
    const hpf_range owned = hpf_dim_hull(array->layout, 0, by_dim[0]);
    return (hpf_range){owned.begin * hpf_row_bytes(array), owned.end * hpf_row_bytes(array)};
}

static double price_of_byte(const hpf_binding *binding) {
    return per_byte + (binding->flags & (HPF_WRITES | HPF_ACCUMULATES) ? per_byte_returned : 0);
}

double hpf_whole_windows_effort(const hpf_subject *subject) {
    const double remote = 1 - 1.0 / hpf_process_count();
    double size = 0, effort = 0;
    for (int k = 0; k < subject->inspector->hpf_lookup_count; k++) {
        const hpf_binding *binding = &subject->bindings[k];
        /* Only an inspector sees whether the rows of a table are all in one array. */
        if (binding->flags & HPF_TABLE || hpf_has_window_per_thread(binding->flags))
            return -1;
        if (hpf_leads_group(subject, k) && !(binding->flags & HPF_REPLICATED)) {
            size += remote * (double)binding->array->size;
            effort += remote * (double)binding->array->size * price_of_byte(binding);
        }
    }
    return subject->suits_windows && size <= LARGEST_WHOLE ? effort : -1;
}

/* What one window is to hold. */
typedef struct {
    hpf_ranges bytes; /* of the array, in rising order, and each of one owner */
    hpf_range hull;   /* with those that are used in place */
    size_t size, touched;
} wanted;

static int window_count(const hpf_binding *binding) {
    return hpf_has_window_per_thread(binding->flags) ? hpf_thread_count() : 1;
}

/* For a window that these threads use. */
static void list_named(const hpf_inspection *inspection, const hpf_array *array, int group, hpf_range threads,
                       hpf_ranges *elements) {
    if (inspection->is_whole) {
        HPF_PUSH(elements, (hpf_range){0, (hpf_index)(array->size / array->element)});
        return;
    }
    for (hpf_index t = threads.begin; t < threads.end; t++)
        hpf_named_list(&inspection->states[t]->named[group], elements);
    if (hpf_range_size(threads) > 1)
        hpf_ranges_unite(elements);
}

/* The stretches from `first` on are those of one owner. A message of one stretch needs no packing. */
static void close_gaps(hpf_ranges *bytes, size_t first) {
    if (bytes->count - first < MANY_STRETCHES)
        return;
    const hpf_range all = {bytes->items[first].begin, bytes->items[bytes->count - 1].end};
    hpf_index size = 0;
    for (size_t k = first; k < bytes->count; k++)
        size += hpf_range_size(bytes->items[k]);
    if (hpf_range_size(all) <= MOST_WASTE * size) {
        bytes->items[first] = all;
        bytes->count = first + 1;
    }
}

static wanted find_wanted(const hpf_inspection *inspection, const hpf_binding *binding, int window) {
    const hpf_array *array = binding->array;
    const bool is_private = hpf_has_window_per_thread(binding->flags);
    HPF_AUTO hpf_ranges elements = {0};
    list_named(inspection, array, binding->group,
               (hpf_range){window, is_private ? window + 1 : hpf_thread_count()}, &elements);
    wanted result = {.hull = is_private ? (hpf_range){0, 0} : hpf_owned_bytes(array)};
    const hpf_index element = (hpf_index)array->element;
    hpf_stretch block = {0};
    hpf_index block_end = 0;
    size_t first = 0;
    HPF_EACH(range, &elements)
        for (hpf_index at = range->begin * element, end; at < range->end * element; at = end) {
            if (at >= block_end) {
                close_gaps(&result.bytes, first);
                first = result.bytes.count;
                block = hpf_locate_in_processes(array, (size_t)at);
                block_end = at + (hpf_index)block.after;
            }
            end = hpf_min(range->end * element, block_end);
            if (is_private || block.owner != hpf_process_rank())
                HPF_PUSH(&result.bytes, (hpf_range){at, end});
        }
    close_gaps(&result.bytes, first);
    hpf_index counted = 0; /* the end of the last page */
    HPF_EACH(stretch, &result.bytes) {
        const hpf_index begin = hpf_max(stretch->begin & -PAGE, counted);
        counted = (stretch->end + PAGE - 1) & -PAGE;
        result.touched += (size_t)(counted - begin);
        result.size += (size_t)hpf_range_size(*stretch);
        result.hull = hpf_range_hull(result.hull, *stretch);
    }
    return result;
}

/* The memory that a window may take. Where the only other way is to fetch on demand, that is more. */
static size_t allowance_for(const wanted *own, const hpf_array *array, bool has_slots) {
    const size_t share = array->size / (size_t)hpf_process_count();
    return has_slots ? 4 * own->size + share / 2 + ((size_t)2 << 20)
                     : 16 * own->size + share + ((size_t)16 << 20);
}

static bool has_addresses_for(const wanted *own) {
    const size_t size = (size_t)hpf_range_size(own->hull);
    if (size <= LONG_REACH || own->size == 0)
        return true;
    void *trial = hpf_storage_create_sparse(2 * size);
    hpf_storage_destroy(trial, 2 * size);
    return trial != NULL;
}

/* `start` is the offset in the array that the first cell stands for. */
static void request(hpf_request_list lists[], const hpf_array *array, const wanted *own, hpf_index start) {
    hpf_stretch block = {0};
    hpf_index begin = 0;
    HPF_EACH(stretch, &own->bytes) {
        if (stretch->begin >= begin + (hpf_index)block.after)
            block = hpf_locate_in_processes(array, (size_t)(begin = stretch->begin));
        hpf_request_list_place(&lists[block.owner], block.position + (size_t)(stretch->begin - begin),
                               (size_t)hpf_range_size(*stretch), stretch->begin - start);
    }
}

static void lay_out(hpf_halo *halo, const hpf_binding *binding, const wanted windows[]) {
    hpf_array *array = binding->array;
    HPF_AUTO hpf_request_list *lists = hpf_new((size_t)hpf_process_count(), sizeof *lists);
    halo->is_window = true;
    if (hpf_has_window_per_thread(binding->flags)) {
        halo->thread_starts = hpf_new((size_t)hpf_thread_count(), sizeof *halo->thread_starts);
        for (int t = 0; t < hpf_thread_count(); t++) {
            const hpf_index first = windows[t].hull.begin & -PAGE;
            request(lists, array, &windows[t], halo->thread_starts[t] = first - (hpf_index)halo->size);
            halo->size += hpf_round_up((size_t)(windows[t].hull.end - first), PAGE);
            for (int p = 0; p < hpf_process_count(); p++)
                hpf_request_list_divide(&lists[p]);
        }
    } else {
        halo->start = (size_t)windows->hull.begin;
        halo->size = (size_t)hpf_range_size(windows->hull);
        request(lists, array, windows, windows->hull.begin);
        array->section.windowed += windows->touched;
    }
    if ((halo->thread_starts || hpf_range_is_empty(hpf_owned_bytes(array))) &&
        !(halo->cells = hpf_storage_create_sparse(halo->size)))
        hpf_fail_alone(&array->site, "out of memory for a window on '%s'", array->name);
    hpf_requests_schedule(&halo->schedule, array, lists);
}

static bool leads_window(const hpf_inspection *inspection, const hpf_subject *subject, int k) {
    return hpf_leads_group(subject, k) && hpf_has_window(inspection, subject->bindings[k].flags);
}

/* What the processes agree on, as the greatest of each. */
enum { IS_TOO_SPARSE, HAS_WANDERED, EFFORT, FACT_COUNT };

/* `all` has room for a window for each thread of each lookup. */
static void judge(const hpf_inspection *inspection, const hpf_subject *subject, const wanted all[],
                  int64_t facts[]) {
    const bool has_slots = inspection->is_direct && inspection->trace_count > 0 && !inspection->is_whole;
    size_t touched = 0, allowed = 0;
    for (int k = 0; k < inspection->lookup_count; k++) {
        const hpf_binding *binding = &subject->bindings[k];
        for (int w = 0; leads_window(inspection, subject, k) && w < window_count(binding); w++) {
            const wanted *own = &all[k * hpf_thread_count() + w];
            const size_t most =
                3 * own->touched + binding->array->size / (size_t)hpf_process_count() / 4 + LEAST_WANDERING;
            touched += own->touched;
            allowed += allowance_for(own, binding->array, has_slots);
            facts[IS_TOO_SPARSE] |= !has_addresses_for(own);
            /* Windows that move would in time touch the whole array. */
            facts[HAS_WANDERED] |= binding->array->size > most && binding->array->section.windowed > most;
            /* What is only read in ranges mostly stays as it is. */
            if (hpf_has_slots(binding->flags) || binding->flags & HPF_ACCUMULATES)
                facts[EFFORT] += (int64_t)(price_of_byte(binding) * (double)own->size +
                                           per_stretch * (double)own->bytes.count);
        }
    }
    facts[IS_TOO_SPARSE] |= touched > allowed;
}

bool hpf_windows_create(hpf_inspection *inspection, const hpf_subject *subject) {
    const ptrdiff_t threads = hpf_thread_count();
    HPF_AUTO wanted *all = hpf_new((size_t)(inspection->lookup_count * threads), sizeof *all);
    bool has_any = false;
    for (int k = 0; k < inspection->lookup_count; k++)
        for (int w = 0; leads_window(inspection, subject, k) && w < window_count(&subject->bindings[k]);
             w++) {
            all[k * threads + w] = find_wanted(inspection, &subject->bindings[k], w);
            has_any = true;
        }
    if (!has_any)
        return true;
    int64_t facts[FACT_COUNT] = {0};
    judge(inspection, subject, all, facts);
    hpf_all_max(facts, FACT_COUNT);
    for (int k = 0; k < inspection->lookup_count && !facts[IS_TOO_SPARSE]; k++) {
        if (!leads_window(inspection, subject, k))
            continue;
        if (facts[HAS_WANDERED])
            hpf_array_clear_shadows(subject->bindings[k].array);
        lay_out(&inspection->halos[k], &subject->bindings[k], &all[k * threads]);
    }
    for (ptrdiff_t n = 0; n < inspection->lookup_count * threads; n++)
        HPF_FREE(&all[n].bytes);
    inspection->effort += facts[IS_TOO_SPARSE] ? 0 : (double)facts[EFFORT];
    return !facts[IS_TOO_SPARSE];
}

/* Shadows at least double when they grow, since the section moves each time. */
static hpf_index wider(hpf_index present, hpf_index needed, hpf_index most) {
    return needed <= present ? present : hpf_max(needed, hpf_min(2 * present, most));
}

void hpf_window_make_room(const hpf_halo *halo, hpf_array *array) {
    if (!halo->is_window || halo->cells)
        return;
    const hpf_range owned = hpf_owned_bytes(array);
    const hpf_index row = hpf_row_bytes(array), start = (hpf_index)halo->start,
                    *present = array->section.shadow[0];
    const hpf_index widths[HPF_MAX_RANK][2] = {
        {wider(present[0], hpf_ceil_div(owned.begin - start, row), owned.begin / row),
         wider(present[1], hpf_ceil_div(start + (hpf_index)halo->size - owned.end, row),
               ((hpf_index)array->size - owned.end) / row)}};
    hpf_array_grow_shadows(array, widths);
}
