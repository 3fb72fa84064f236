/* One run of a triangular nest; see <hpf/triangle.h>. A trip is a row's number in the outer loop, from 0 on.
 *
 * The rows are cut into bands, and each band has one thread. Which tiles that runs follows from sizes alone;
 * only how long it waits for them does not. */
#ifndef HPF_RUNTIME_TRIANGLE_H
#define HPF_RUNTIME_TRIANGLE_H

#include "loop/cost.h"
#include "written/demand.h"
#include <hpf/triangle.h>
#include <stdatomic.h>

/* Tiles end at multiples of this where they can, which the jammed forms' rows and columns all divide. */
enum { HPF_JAM_UNIT = 8 };

#define HPF_ALL_POSITIONS ((hpf_range){-HPF_FAR, HPF_FAR})

/* An hpf_row_use in bytes. */
typedef struct {
    const hpf_row_use *use;
    uintptr_t start; /* of the row of trip 0 */
    hpf_index step;  /* from one trip's row to the next's */
    hpf_range used;  /* of each row */
    hpf_array *array;
    hpf_range held;           /* stored and mapped: the addresses at which its copy can be written */
    hpf_index index, by_trip; /* resident: the array's row for trip 0, and for each further one */
} hpf_bound_rows;

typedef struct {
    hpf_range trips;
    int process, thread;
    /* No later row reads the band at a position before `floor`. All that it has to show to the positions
     * before `progress` is in this process's memory, and up to `sent` it is on its way to the others. */
    hpf_index floor, sent;
    atomic_long progress;
} hpf_band;

typedef enum {
    HPF_DEALT, /* bands go to all threads of the job in turn; there are copies of all arrays */
    HPF_OWNED, /* a band runs where its resident rows lie */
    HPF_MIXED  /* those of a band have many owners. Each runs its rows up to the floor, and all run the rest.
                */
} hpf_dealing;

typedef struct {
    const hpf_triangle *nest;
    hpf_index trips;
    hpf_index height, width; /* of a band and of a tile, at most */
    hpf_dealing dealing;
    int threads;
    HPF_VECTOR(hpf_band) bands;
    /* With processes on. */
    HPF_VECTOR(hpf_bound_rows) stored;
    hpf_bound_rows residents[HPF_MOST_RESIDENTS];
    int resident_count; /* that stay in their sections */
    hpf_wanted copies;
    hpf_loop_cost cost;
    short *notes; /* [trip][stored] */
} hpf_triangle_run;

static inline bool hpf_reads_finished(const hpf_triangle_run *run) {
    return run->nest->hpf_flags & HPF_READS_FINISHED;
}

/* shape.c. Positions and bytes. */

static inline hpf_index hpf_index_of_trip(const hpf_triangle_run *run, hpf_index trip) {
    return run->nest->hpf_outer->hpf_first + trip * run->nest->hpf_outer->hpf_step;
}
/* Its end may lie before its beginning. */
static inline hpf_range hpf_segment_positions(const hpf_segment *segment, hpf_index index) {
    return (hpf_range){segment->hpf_first[0] + segment->hpf_first[1] * index,
                       segment->hpf_end[0] + segment->hpf_end[1] * index};
}
/* The hull of all that these rows do. */
hpf_range hpf_positions_of(const hpf_triangle_run *run, hpf_range trips);
hpf_index hpf_last_position(const hpf_triangle_run *run, hpf_index trip);
/* Whether positions never fall from one segment to a later one. */
bool hpf_segments_are_in_order(const hpf_triangle_run *run);
/* Local. */
bool hpf_plain_uses_are_apart(const hpf_triangle *nest);

/* Returns false if the rows overlap. */
bool hpf_rows_bind(const hpf_triangle_run *run, const hpf_row_use *use, hpf_bound_rows *rows);
/* The addresses that a row uses at these positions. If the use does not follow them, it counts as made at the
 * row's last ones. */
hpf_range hpf_row_addresses(const hpf_triangle_run *run, const hpf_bound_rows *rows, hpf_index trip,
                            hpf_range positions);

/* bands.c. Who runs which rows. */

/* Sets the height and the width. */
void hpf_bands_measure(hpf_triangle_run *run);
void hpf_bands_deal(hpf_triangle_run *run);
void hpf_bands_follow_owners(hpf_triangle_run *run);
int hpf_owner_of_trip(const hpf_triangle_run *run, hpf_index trip);

/* choice.c. Collective, with processes on. Binds the arrays, and chooses the bands and the copies. Returns
 * false if those cannot be had, or do not pay. */

bool hpf_triangle_choose(hpf_triangle_run *run, hpf_region *region);

/* tasks.c. The order of one thread's work. */

/* Some of the thread's rows at some positions, once the bands before `after` have come that far. */
typedef struct {
    hpf_range rows, positions;
    size_t after;
    hpf_band *advances; /* to `progress`; or NULL */
    hpf_index progress;
} hpf_band_task;

/* Starts as zeros, but for its vectors. */
typedef struct {
    size_t next_band;
    bool has_run_ahead; /* in that band, if it is mixed */
    HPF_VECTOR(hpf_band_row) rows;
    hpf_buffer kept;
    HPF_VECTOR(hpf_band_task) tasks;
} hpf_agenda;

/* Replaces the tasks by the next ones. Returns false if there are none. Collective if the bands are mixed. */
bool hpf_agenda_renew(hpf_triangle_run *run, hpf_agenda *agenda, int thread);

/* traffic.c. The main thread calls these, with several processes. */

void hpf_news_begin(const hpf_triangle_run *run);
/* Sends what this process's bands have done since, and takes in what has arrived. Returns whether that was
 * all. */
bool hpf_news_exchange(hpf_triangle_run *run);
void hpf_news_end(void);

/* Collective. Gives every process what it needs to run a mixed band from this position on, and makes the
 * rows' shifts lead there. */
void hpf_band_gather(const hpf_triangle_run *run, hpf_range trips, hpf_band_row rows[], hpf_index from);

#endif
