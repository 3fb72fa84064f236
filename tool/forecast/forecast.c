/* Layouts and plans of the runtime, posing as each processor in turn. */
#include "forecast.h"
#include "layout/create.h"
#include "loop/plan.h"
#include "loop/traffic.h"
#include "process/process.h"
#include <stdlib.h>

static const hpf_layout *distributed_layout(const hpf_mapping *how, int processors) {
    int axes = 0;
    for (int dim = 0; dim < how->hpf_rank; dim++) {
        if (hpf_format_fault(&how->hpf_formats[dim], how->hpf_extents[dim]))
            return NULL;
        axes += how->hpf_formats[dim].hpf_kind != HPF_WHOLE;
    }
    if (how->hpf_onto.hpf_rank != 0 && axes != 0 && how->hpf_onto.hpf_rank != axes)
        return NULL;
    return hpf_layout_distribute(how->hpf_rank, how->hpf_extents, how->hpf_formats, &how->hpf_onto,
                                 processors);
}

const hpf_layout *hpf_forecast_layout(const hpf_mapping *how, int processors) {
    if (how->hpf_kind == HPF_DISTRIBUTED)
        return distributed_layout(how, processors);
    const hpf_layout *target = how->hpf_target;
    return target->rank == how->hpf_target_rank
               ? hpf_layout_align(how->hpf_rank, how->hpf_extents, target, how->hpf_alignments)
               : NULL;
}

void hpf_forecast_release(const hpf_layout *layout) { hpf_layout_release(layout); }

int hpf_forecast_grid(const hpf_layout *layout, int grid[]) {
    for (int axis = 0; axis < layout->axis_count; axis++)
        grid[axis] = layout->grid[axis];
    return layout->axis_count;
}

int hpf_forecast_owner(const hpf_layout *layout, const hpf_index index[]) {
    return hpf_layout_owner(layout, index);
}

hpf_index hpf_forecast_segment_end(const hpf_layout *layout, int dim, hpf_index index) {
    return hpf_min(hpf_dim_segment(layout, dim, index).end, layout->dims[dim].extent);
}

/* Adds the product of the sets, in which k stands for first + k * step of the dimension's level. Until a
 * dimension has two values, its step is 0. */
static void add_product(hpf_portion *portion, int rank, const hpf_runs sets[], const hpf_level levels[]) {
    hpf_index count = 1;
    for (int dim = 0; dim < rank; dim++) {
        const hpf_level level = levels ? levels[dim] : (hpf_level){.hpf_step = 1};
        for (size_t k = 0; k < sets[dim].count; k++) {
            const hpf_run run = sets[dim].items[k];
            const hpf_index first = level.hpf_first + run.first * level.hpf_step,
                            step = run.count > 1 ? run.step * level.hpf_step : 0,
                            last = first + (run.count - 1) * step;
            if (portion->count == 0 && k == 0)
                portion->low[dim] = portion->high[dim] = first;
            portion->step[dim] =
                hpf_gcd(hpf_gcd(portion->step[dim], hpf_abs(step)), hpf_abs(first - portion->low[dim]));
            portion->low[dim] = hpf_min(portion->low[dim], hpf_min(first, last));
            portion->high[dim] = hpf_max(portion->high[dim], hpf_max(first, last));
        }
        count *= hpf_runs_size(&sets[dim]);
    }
    portion->count += count;
}

hpf_portion hpf_forecast_owned(const hpf_layout *layout, int processor) {
    hpf_portion portion = {0};
    hpf_runs sets[HPF_MAX_RANK] = {{0}};
    int by_dim[HPF_MAX_RANK];
    if (!hpf_layout_place(layout, processor, by_dim))
        return portion;
    for (int dim = 0; dim < layout->rank; dim++)
        sets[dim] = hpf_dim_runs(layout, dim, by_dim[dim]);
    add_product(&portion, layout->rank, sets, NULL);
    for (int dim = 0; dim < layout->rank; dim++)
        HPF_FREE(&sets[dim]);
    return portion;
}

struct hpf_forecast {
    hpf_plan *plan;
    hpf_array *arrays;
};

static int choose_home(const hpf_nest *nest, const hpf_stand_in arrays[]) {
    for (int k = 0; k < nest->hpf_home_count; k++) {
        const hpf_layout *layout = arrays[nest->hpf_homes[k]].layout;
        for (int dim = 0; dim < layout->rank; dim++)
            if (layout->dims[dim].axis >= 0)
                return nest->hpf_homes[k];
    }
    return -1;
}

hpf_forecast *hpf_forecast_create(const hpf_nest *nest, const hpf_stand_in arrays[], int processors,
                                  int distributed) {
    hpf_forecast *forecast = hpf_new(1, sizeof *forecast);
    forecast->arrays = hpf_new((size_t)nest->hpf_view_count + 1, sizeof *forecast->arrays);
    hpf_target *targets = hpf_new((size_t)nest->hpf_view_count + 1, sizeof *targets);
    for (int v = 0; v < nest->hpf_view_count; v++) {
        int twin = 0;
        while (arrays[twin].identity != arrays[v].identity)
            twin++;
        const hpf_layout *layout = arrays[v].layout;
        const size_t element = nest->hpf_views[v].hpf_element;
        const size_t count = (size_t)(hpf_layout_stride(layout, 0) * layout->dims[0].extent);
        forecast->arrays[v] = (hpf_array){.size = count * element, .element = element, .layout = layout};
        targets[v] = (hpf_target){.array = &forecast->arrays[twin], .twin = twin, .usable = true};
    }
    forecast->plan = hpf_plan_create(nest, targets, choose_home(nest, arrays), processors, distributed);
    free(targets);
    return forecast;
}

void hpf_forecast_destroy(hpf_forecast *forecast) {
    hpf_plan_destroy(forecast->plan);
    free(forecast->arrays);
    free(forecast);
}

static hpf_way way_in(const hpf_part *part, int view) {
    if (!part->counted)
        return HPF_ON_DEMAND;
    const hpf_use *use = &part->uses[view];
    if (use->place == HPF_GATHERED)
        return use->collective ? HPF_BY_COLLECTIVE : HPF_IN_BUFFER;
    return use->place == HPF_SHADOWED ? HPF_IN_SHADOW : HPF_IN_SECTION;
}

hpf_way hpf_forecast_way(const hpf_forecast *forecast, int view) {
    hpf_way costliest = HPF_IN_SECTION;
    for (int p = 0; p < forecast->plan->part_count; p++) {
        const hpf_way way = way_in(&forecast->plan->parts[p], view);
        costliest = way > costliest ? way : costliest;
    }
    return costliest;
}

hpf_portion hpf_forecast_iterations(const hpf_forecast *forecast, int processor) {
    const hpf_plan *plan = forecast->plan;
    hpf_portion portion = {0};
    for (const hpf_part *part = plan->parts; part < plan->parts + plan->part_count; part++)
        for (hpf_index round = 0; round < part->rounds; round++) {
            hpf_trips trips;
            if (!hpf_part_iterations(part, processor, round, &trips))
                continue;
            add_product(&portion, plan->depth, trips.levels, plan->levels);
            hpf_trips_destroy(&trips);
        }
    return portion;
}

static void add_transfers(const hpf_transfers *transfers, int processor, hpf_volume from[]) {
    HPF_EACH(transfer, transfers)
        if (transfer->partner != processor) {
            from[transfer->partner].messages++;
            from[transfer->partner].bytes += (hpf_index)transfer->size;
        }
}

static void add_route(const hpf_plan *plan, hpf_intent intent, int processor, hpf_index round,
                      hpf_volume from[]) {
    hpf_schedule schedule = {0};
    for (int n = 0; n < hpf_plan_use_count(plan); n++) {
        const hpf_use *use = hpf_plan_use(plan, n);
        if (hpf_use_intent(use, plan) != intent)
            continue;
        hpf_index strides[HPF_MAX_RANK];
        for (int dim = 0; dim < use->layout->rank; dim++)
            strides[dim] = hpf_layout_stride(use->layout, dim);
        hpf_use_schedule(use, &(hpf_endpoint){&schedule, processor, round, 0, 1, strides});
    }
    if (intent != HPF_OVERWRITTEN)
        add_transfers(&schedule.receives, processor, from);
    if (intent != HPF_READ)
        add_transfers(&schedule.sends, processor, from);
    hpf_schedule_destroy(&schedule);
}

void hpf_forecast_receipts(const hpf_forecast *forecast, int processor, hpf_volume from[]) {
    for (hpf_index round = 0; round < forecast->plan->rounds; round++)
        for (hpf_intent intent = HPF_READ; intent <= HPF_OVERWRITTEN; intent++)
            add_route(forecast->plan, intent, processor, round, from);
}
