/* The order in which a thread runs its rows. Where only finished rows are read, it takes several bands
 * together, and runs them ahead through the positions that need no unfinished row. */
#include "triangle/triangle.h"

static size_t kept_size(const hpf_triangle_run *run) {
    return (size_t)run->nest->hpf_kept_count * HPF_KEPT_SIZE;
}

/* From a resident row's own addresses to its place in the section. */
static hpf_index shift_of(const hpf_bound_rows *rows, hpf_index trip) {
    const hpf_array *array = rows->array;
    const hpf_index index = rows->index + trip * rows->by_trip;
    const hpf_index place = hpf_dim_position(array->layout, 0, index) * array->section.strides[0];
    return (hpf_index)((uintptr_t)array->section.origin - (uintptr_t)array->address) +
           place * (hpf_index)array->element - index * hpf_abs(rows->step);
}

static void add_rows(const hpf_triangle_run *run, hpf_agenda *agenda, hpf_range trips) {
    for (hpf_index trip = trips.begin; trip < trips.end; trip++) {
        hpf_band_row *row = HPF_PUSH(&agenda->rows, (hpf_band_row){.hpf_at = hpf_index_of_trip(run, trip)});
        for (int r = 0; r < run->resident_count; r++)
            row->hpf_shifts[r] = shift_of(&run->residents[r], trip);
        if (run->notes)
            row->hpf_notes = run->notes + (size_t)trip * run->stored.count;
    }
}

static void add_kept_variables(const hpf_triangle_run *run, hpf_agenda *agenda) {
    const size_t size = agenda->rows.count * kept_size(run);
    char *kept = size > 0 ? memset(hpf_buffer_aligned(&agenda->kept, size), 0, size) : NULL;
    for (size_t k = 0; kept && k < agenda->rows.count; k++)
        agenda->rows.items[k].hpf_kept = kept + k * kept_size(run);
}

/* In parts that end at multiples of the width. The last one finishes `band`, if there is one. */
static void add_tasks(const hpf_triangle_run *run, hpf_agenda *agenda, hpf_range rows, hpf_range positions,
                      size_t after, hpf_band *band) {
    for (bool is_last = false; !is_last;) {
        const hpf_index end =
            hpf_min((hpf_floor_div(positions.begin, run->width) + 1) * run->width, positions.end);
        is_last = end == positions.end;
        HPF_PUSH(&agenda->tasks, (hpf_band_task){rows,
                                                 {positions.begin, end},
                                                 after,
                                                 is_last || !hpf_reads_finished(run) ? band : NULL,
                                                 is_last ? HPF_FAR : end});
        positions.begin = end;
    }
}

static hpf_index limit_before(const hpf_band *band) {
    return hpf_floor_div(band->floor, HPF_JAM_UNIT) * HPF_JAM_UNIT;
}

/* Follows the bands from `from` to before `until` as they finish. Returns the position that the rows reach.
 * Many rows take a short step to get going, and then long ones, since memory is read faster in long
 * stretches. */
static hpf_index run_ahead(const hpf_triangle_run *run, hpf_agenda *agenda, hpf_range rows, hpf_index done,
                           size_t from, size_t until) {
    hpf_index least = hpf_max(HPF_JAM_UNIT, hpf_range_size(rows) / 8);
    for (size_t next = from; hpf_reads_finished(run) && next <= until; next++) {
        const hpf_index limit = limit_before(&run->bands.items[next]);
        if (limit - done >= least) {
            add_tasks(run, agenda, rows, (hpf_range){done, limit}, next, NULL);
            done = limit;
            least = hpf_max(least, hpf_min(3 * least, hpf_range_size(rows) / 2));
        }
    }
    return done;
}

static bool is_own(const hpf_band *band, int thread) {
    return band->process == hpf_process_rank() && band->thread == thread;
}

/* Adds the rows of the bands that go together from `first` on: those of one stretch of an owner's, and enough
 * to be jammed. Returns the number after the last. */
static size_t take_bands(const hpf_triangle_run *run, hpf_agenda *agenda, size_t first, int thread) {
    size_t end = first;
    for (size_t next = first; next < run->bands.count; next++) {
        const hpf_band *band = &run->bands.items[next];
        const bool continues = run->dealing == HPF_OWNED &&
                               (band->process == hpf_process_rank() || agenda->rows.count < HPF_JAM_UNIT);
        if (next > first && !continues)
            break;
        if (is_own(band, thread)) {
            add_rows(run, agenda, band->trips);
            end = next + 1;
        }
    }
    return end;
}

static bool plan_own_bands(hpf_triangle_run *run, hpf_agenda *agenda, int thread) {
    hpf_band *bands = run->bands.items;
    size_t first = agenda->next_band;
    while (first < run->bands.count && !is_own(&bands[first], thread))
        first++;
    if (first == run->bands.count)
        return false;
    agenda->rows.count = 0;
    const size_t end = take_bands(run, agenda, first, thread);
    add_kept_variables(run, agenda);
    const hpf_range all =
        hpf_positions_of(run, (hpf_range){bands[first].trips.begin, bands[end - 1].trips.end});
    const hpf_index together = run_ahead(run, agenda, (hpf_range){0, (hpf_index)agenda->rows.count},
                                         all.begin, agenda->next_band, first);
    hpf_range rows = {0, 0};
    for (size_t number = first, from = first; number < end; number++) {
        if (!is_own(&bands[number], thread))
            continue;
        rows = (hpf_range){rows.end, rows.end + hpf_range_size(bands[number].trips)};
        const hpf_index done = run_ahead(run, agenda, rows, together, from, number);
        add_tasks(run, agenda, rows, (hpf_range){done, hpf_positions_of(run, bands[number].trips).end},
                  number, &bands[number]);
        from = number + 1;
    }
    agenda->next_band = end;
    return true;
}

/* The rows of the band come first, and then this process's own among them once more. */
static bool plan_mixed_band(hpf_triangle_run *run, hpf_agenda *agenda) {
    if (agenda->next_band == run->bands.count)
        return false;
    const hpf_band *band = &run->bands.items[agenda->next_band];
    const hpf_range all = hpf_positions_of(run, band->trips), rows = {0, hpf_range_size(band->trips)};
    const hpf_index limit = hpf_max(limit_before(band), all.begin);
    if (agenda->has_run_ahead) {
        hpf_band_gather(run, band->trips, agenda->rows.items, limit);
        add_tasks(run, agenda, rows, (hpf_range){limit, all.end}, 0, NULL);
        agenda->next_band++;
    } else {
        agenda->rows.count = 0;
        add_rows(run, agenda, band->trips);
        add_kept_variables(run, agenda);
        for (hpf_index k = 0; k < rows.end; k++) {
            const hpf_band_row row = agenda->rows.items[k];
            if (hpf_owner_of_trip(run, band->trips.begin + k) == hpf_process_rank())
                HPF_PUSH(&agenda->rows, row);
        }
        add_tasks(run, agenda, (hpf_range){rows.end, (hpf_index)agenda->rows.count},
                  (hpf_range){all.begin, limit}, 0, NULL);
    }
    agenda->has_run_ahead = !agenda->has_run_ahead;
    return true;
}

bool hpf_agenda_renew(hpf_triangle_run *run, hpf_agenda *agenda, int thread) {
    agenda->tasks.count = 0;
    return run->dealing == HPF_MIXED ? plan_mixed_band(run, agenda) : plan_own_bands(run, agenda, thread);
}
