/* Whether a triangular nest's matrices stay in their sections, or every process gets copies. */
#include "sweep/pipeline.h"
#include "triangle/triangle.h"

/* In nanoseconds: a message that is waited for, one that is not, gathering a mixed band, and sending a byte.
 */
static const double per_handoff = 800, per_news = 200, per_gather = 5000, per_byte = 0.25;
/* What is left of the work if rows are jammed. */
static const double when_jammed = 0.5;

static const hpf_obstacle many_handoffs = {
    "each of its rows waits for a message about the one before",
    "distribute its rows in blocks, or in long cycles such as 'cyclic(64)'"};
static const hpf_obstacle much_news = {"every process must learn of each row that it stores",
                                       "leave its arrays without 'distribute'"};

static bool bind_stored(hpf_triangle_run *run, const hpf_wanted *wanted) {
    run->stored.count = 0;
    for (int k = 0; k < run->nest->hpf_output_count; k++) {
        hpf_bound_rows *rows = HPF_EXTEND(&run->stored, 1);
        if (!hpf_rows_bind(run, &run->nest->hpf_outputs[k], rows))
            return false;
        if (!rows->array)
            continue;
        const hpf_index address = (hpf_index)rows->array->address;
        rows->held = (hpf_range){0, 0};
        HPF_EACH(hold, wanted)
            if (hold->writes && hold->array == rows->array)
                rows->held = (hpf_range){address + hold->pages.begin,
                                         address + hpf_min(hold->pages.end, (hpf_index)rows->array->size)};
        if (hpf_range_is_empty(rows->held))
            return false;
    }
    return true;
}

/* Whether each trip stays within one row of the array, which has one owner. */
static bool bind_resident(const hpf_triangle_run *run, const hpf_row_use *use, hpf_bound_rows *rows) {
    if (!hpf_rows_bind(run, use, rows))
        return false;
    const hpf_layout *layout = rows->array->layout;
    if (layout->rank != 2 || hpf_dim_is_divided(layout, 1))
        return false;
    const hpf_index size = layout->dims[1].extent * (hpf_index)rows->array->element;
    const hpf_index offset = (hpf_index)(rows->start - (uintptr_t)rows->array->address) + rows->used.begin;
    if (size != hpf_abs(rows->step) || offset < 0 || offset % size + hpf_range_size(rows->used) > size)
        return false;
    rows->index = offset / size;
    rows->by_trip = rows->step / size;
    const hpf_index last = rows->index + (run->trips - 1) * rows->by_trip;
    return last >= 0 && hpf_max(rows->index, last) < layout->dims[0].extent;
}

static bool bind_residents(hpf_triangle_run *run) {
    const hpf_bound_rows *first = run->residents;
    for (int r = 0; r < run->nest->hpf_resident_count; r++) {
        hpf_bound_rows *rows = &run->residents[r];
        if (!bind_resident(run, &run->nest->hpf_residents[r], rows) ||
            rows->array->layout != first->array->layout || rows->index != first->index ||
            rows->by_trip != first->by_trip)
            return false;
    }
    return run->nest->hpf_resident_count > 0;
}

static bool is_resident(const hpf_triangle_run *run, const hpf_array *array) {
    for (int r = 0; r < run->resident_count; r++)
        if (run->residents[r].array == array)
            return true;
    return false;
}

/* Of the positions of all rows, the part that the busiest process runs. */
static double busiest_share(const hpf_triangle_run *run) {
    HPF_AUTO double *shares = hpf_new((size_t)hpf_process_count(), sizeof *shares);
    double all = 1, most = 0;
    HPF_EACH(band, &run->bands) {
        const double own =
            (double)hpf_range_size(band->trips) * (double)hpf_range_size(hpf_positions_of(run, band->trips));
        all += own;
        shares[band->process] += own;
        most = shares[band->process] > most ? shares[band->process] : most;
    }
    return most / all;
}

/* A band that is read as it advances keeps a tile ahead of the next. */
static hpf_index busy_threads(const hpf_triangle_run *run) {
    const hpf_index all = (hpf_index)hpf_process_count() * run->threads;
    const hpf_index positions = hpf_range_size(hpf_positions_of(run, (hpf_range){0, run->trips}));
    return hpf_reads_finished(run) ? all : hpf_min(all, positions / run->width + 1);
}

static hpf_loop_cost cost_of(const hpf_triangle_run *run) {
    hpf_loop_cost cost = {.why = run->dealing == HPF_OWNED ? &many_handoffs : &much_news,
                          .is_divided = true,
                          .spares_copies = true};
    cost.factor = run->nest->hpf_flags & HPF_IN_TURN ? 1
                  : run->dealing == HPF_OWNED        ? busiest_share(run) / run->threads
                                                     : 1.0 / (double)busy_threads(run);
    cost.factor *= run->nest->hpf_jammed_rows > 0 ? when_jammed : 1;
    if (hpf_process_count() == 1)
        return cost;
    HPF_EACH(rows, &run->stored)
        cost.fixed += per_byte * (double)run->trips * (double)hpf_range_size(rows->used);
    HPF_EACH(band, &run->bands) {
        const bool waits =
            run->dealing == HPF_OWNED && band > run->bands.items && band[-1].process != band->process;
        cost.fixed += run->dealing == HPF_MIXED ? per_gather : waits ? per_handoff : per_news;
    }
    return cost;
}

static bool are_at_hand(const hpf_wanted *copies) {
    HPF_EACH(hold, copies)
        if (!hold->array->copy || hpf_intervals_missing(&hold->array->copy->valid, hold->pages) > 0)
            return false;
    return true;
}

static void add_hold(hpf_wanted *to, const hpf_hold *hold) {
    HPF_PUSH(to, *hold);
    to->size += hpf_range_size(hold->pages);
}

static void deal(hpf_triangle_run *run) {
    hpf_bands_deal(run);
    run->cost = cost_of(run);
}

/* Copies of the resident arrays are worth what dealing the rows evenly saves. */
static bool is_better_dealt(hpf_triangle_run *run, const hpf_region *region, const hpf_wanted *theirs,
                            hpf_slow_line *line) {
    if (are_at_hand(theirs))
        return true;
    if (run->nest->hpf_flags & HPF_IN_TURN)
        return false;
    deal(run);
    const hpf_loop_cost dealt = run->cost;
    hpf_bands_follow_owners(run);
    const hpf_loop_cost owned = cost_of(run);
    const double gain = owned.fixed - dealt.fixed + (owned.factor - dealt.factor) * region->hpf_work;
    return gain > 0 && hpf_demand_add(theirs, gain, line);
}

bool hpf_triangle_choose(hpf_triangle_run *run, hpf_region *region) {
    if (!region || region->hpf_site->hpf_flags & HPF_ONLY_TIMED)
        return false;
    const hpf_wanted *wanted = hpf_needs_resolve(region);
    if (!bind_stored(run, wanted))
        return false;
    run->resident_count = bind_residents(run) ? run->nest->hpf_resident_count : 0;
    HPF_AUTO hpf_wanted theirs = {0};
    run->copies.count = 0;
    run->copies.size = 0;
    HPF_EACH(hold, wanted)
        add_hold(is_resident(run, hold->array) ? &theirs : &run->copies, hold);

    hpf_slow_line *line = hpf_slow_line_at(*run->nest->hpf_at);
    if (run->resident_count > 0 &&
        !(is_better_dealt(run, region, &theirs, line) && hpf_holds_fit(wanted->items, wanted->count))) {
        hpf_bands_follow_owners(run);
        run->cost = cost_of(run);
    } else if (run->nest->hpf_flags & HPF_IN_TURN) {
        return false;
    } else {
        run->resident_count = 0;
        HPF_EACH(hold, &theirs)
            add_hold(&run->copies, hold);
        deal(run);
    }
    return (hpf_grain() == 0 || hpf_demand_add(&run->copies, region->hpf_elements, line)) &&
           hpf_holds_fit(run->copies.items, run->copies.count);
}
