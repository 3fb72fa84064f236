/* Cutting the rows into bands, and giving each to a thread. */
#include "triangle/triangle.h"

enum {
    BANDS_PER_THREAD = 32, /* later rows take longer, so the last band must be a small part of the whole */
    TALLEST = 64,
    LIGHT_HEIGHT = 32, /* at least, if a position has fewer accesses than the next */
    HEAVY_POSITION = 64,
    TILE_ACCESSES = 65536, /* of each row. So the earlier rows' part stays in the cache, and messages move. */
    NARROWEST = 32
};

static hpf_index in_units(hpf_index count) { return count / HPF_JAM_UNIT * HPF_JAM_UNIT; }

void hpf_bands_measure(hpf_triangle_run *run) {
    const hpf_index workers = (hpf_index)hpf_process_count() * hpf_thread_count();
    const hpf_index positions = hpf_max(hpf_range_size(hpf_positions_of(run, (hpf_range){0, run->trips})), 1);
    const double each = run->nest->hpf_accesses / (double)positions;
    run->height = in_units(hpf_max(hpf_min(run->trips / workers / BANDS_PER_THREAD, TALLEST),
                                   each < HEAVY_POSITION ? LIGHT_HEIGHT : HPF_JAM_UNIT));
    hpf_index width = each > 1 ? (hpf_index)(TILE_ACCESSES / each) : TILE_ACCESSES;
    /* Each band then runs a tile behind the one before it. */
    if (!hpf_reads_finished(run))
        width = hpf_min(width, positions / workers / BANDS_PER_THREAD);
    run->width = in_units(hpf_max(width, NARROWEST));
}

static void add_band(hpf_triangle_run *run, hpf_range trips, int process, int thread) {
    hpf_band *band = HPF_EXTEND(&run->bands, 1);
    band->trips = trips;
    band->process = process;
    band->thread = thread;
    band->floor = hpf_reads_finished(run)
                      ? hpf_min(hpf_last_position(run, trips.begin), hpf_last_position(run, run->trips - 1))
                      : hpf_positions_of(run, trips).begin;
    band->sent = -HPF_FAR;
    atomic_init(&band->progress, band->floor);
}

static void start(hpf_triangle_run *run, hpf_dealing dealing) {
    run->dealing = dealing;
    run->threads = dealing == HPF_MIXED || run->nest->hpf_flags & HPF_IN_TURN ? 1 : hpf_thread_count();
    run->bands.count = 0;
}

void hpf_bands_deal(hpf_triangle_run *run) {
    start(run, HPF_DEALT);
    for (hpf_index trip = 0, number = 0; trip < run->trips; trip += run->height, number++)
        add_band(run, (hpf_range){trip, hpf_min(trip + run->height, run->trips)},
                 (int)(number / run->threads % hpf_process_count()), (int)(number % run->threads));
}

int hpf_owner_of_trip(const hpf_triangle_run *run, hpf_index trip) {
    const hpf_bound_rows *rows = run->residents;
    return hpf_layout_owner(rows->array->layout, (const hpf_index[]){rows->index + trip * rows->by_trip, 0});
}

/* The rows from this one on that surely have its owner. */
static hpf_index stretch_at(const hpf_triangle_run *run, hpf_index trip) {
    const hpf_bound_rows *rows = run->residents;
    const hpf_index index = rows->index + trip * rows->by_trip;
    const hpf_range around = hpf_dim_segment(rows->array->layout, 0, index);
    return hpf_min(rows->by_trip > 0 ? around.end - index : index - around.begin + 1, run->trips - trip);
}

/* Short stretches would each wait for a message. Instead, all processes can run the corner of a band that
 * depends on the band itself, if it is known which resident elements that reads. */
static bool is_better_mixed(const hpf_triangle_run *run) {
    for (int r = 0; r < run->resident_count; r++)
        if (run->residents[r].use->hpf_scale == 0)
            return false;
    const hpf_index second = stretch_at(run, 0);
    return !(run->nest->hpf_flags & HPF_IN_TURN) && second < HPF_JAM_UNIT && second < run->trips &&
           stretch_at(run, second) < HPF_JAM_UNIT && !hpf_dim_is_contiguous(run->residents->array->layout, 0);
}

void hpf_bands_follow_owners(hpf_triangle_run *run) {
    if (is_better_mixed(run)) {
        start(run, HPF_MIXED);
        const hpf_index round = (hpf_index)HPF_JAM_UNIT * hpf_process_count();
        const hpf_index height = hpf_ceil_div(TALLEST, round) * round;
        for (hpf_index trip = 0; trip < run->trips; trip += height)
            add_band(run, (hpf_range){trip, hpf_min(trip + height, run->trips)}, hpf_process_rank(), 0);
        return;
    }
    start(run, HPF_OWNED);
    HPF_AUTO hpf_index *given = hpf_new((size_t)hpf_process_count(), sizeof *given);
    for (hpf_index trip = 0, count; trip < run->trips; trip += count) {
        const int owner = hpf_owner_of_trip(run, trip);
        count = hpf_min(stretch_at(run, trip), run->height);
        add_band(run, (hpf_range){trip, trip + count}, owner,
                 (int)(given[owner] / run->height % run->threads));
        given[owner] += count;
    }
}
