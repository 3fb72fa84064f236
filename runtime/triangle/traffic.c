/* Sending what rows have stored to the copies of all other processes. */
#include "comm/board.h"
#include "triangle/triangle.h"

enum { ALIGNMENT = 64 }; /* of any element */

typedef enum { MEASURE, PACK, UNPACK } motion;

/* Moves what one row has stored at these positions, to or from the message at an offset. Returns the next. */
static size_t move_row(const hpf_triangle_run *run, hpf_index trip, hpf_range positions, motion way,
                       char *message, size_t offset) {
    for (size_t k = 0; k < run->stored.count; k++) {
        const hpf_bound_rows *rows = &run->stored.items[k];
        const hpf_range addresses = hpf_row_addresses(run, rows, trip, positions);
        const size_t size = (size_t)hpf_range_size(addresses);
        if (size == 0)
            continue;
        bool exists = true;
        if (rows->use->hpf_flags & HPF_NOTED) {
            if (way == PACK)
                message[offset] = (char)run->notes[(size_t)trip * run->stored.count + k];
            exists = way != MEASURE && message[offset];
            offset++;
        }
        if (way == PACK)
            exists ? memcpy(message + offset, (const void *)addresses.begin, size)
                   : memset(message + offset, 0, size);
        else if (way == UNPACK && exists)
            memcpy((void *)addresses.begin, message + offset, size);
        offset += size;
    }
    return offset;
}

/* Opens each message about a band. */
typedef struct {
    size_t band;
    hpf_range positions;
} heading;

static size_t move_band(const hpf_triangle_run *run, heading about, motion way, char *message) {
    const hpf_range trips = run->bands.items[about.band].trips;
    size_t offset = sizeof about;
    for (hpf_index trip = trips.begin; trip < trips.end; trip++)
        offset = move_row(run, trip, about.positions, way, message, offset);
    return offset;
}

static struct {
    hpf_board *board;
    size_t unsent;      /* the first band of this process's that the others do not have in full */
    size_t *unfinished; /* the bands of each other process that this one does not have in full */
    hpf_buffer gathered;
} news;

void hpf_news_begin(const hpf_triangle_run *run) {
    hpf_index row = 0;
    HPF_EACH(rows, &run->stored) {
        const hpf_row_use *use = rows->use;
        const hpf_index tile = (run->width + use->hpf_near[1] - use->hpf_near[0]) * use->hpf_item_size;
        row += 1 + (use->hpf_scale == 0 || hpf_reads_finished(run) ? hpf_range_size(rows->used) : tile);
    }
    news.board = hpf_board_create(sizeof(heading) + (size_t)(run->height * row));
    news.unsent = 0;
    news.unfinished = hpf_new((size_t)hpf_process_count(), sizeof *news.unfinished);
    HPF_EACH(band, &run->bands)
        news.unfinished[band->process] += band->process != hpf_process_rank();
}

void hpf_news_end(void) {
    hpf_board_destroy(news.board);
    free(news.unfinished);
    news.board = NULL;
    news.unfinished = NULL;
}

/* One message has a finished band, or else its positions up to the next multiple of the width. */
static hpf_index end_of_next_message(const hpf_triangle_run *run, const hpf_band *band) {
    if (hpf_reads_finished(run))
        return HPF_FAR;
    const hpf_index end = (hpf_floor_div(hpf_max(band->sent, band->floor), run->width) + 1) * run->width;
    return end < hpf_positions_of(run, band->trips).end ? end : HPF_FAR;
}

static void send_band(hpf_triangle_run *run, size_t number) {
    hpf_band *band = &run->bands.items[number];
    while (band->sent < HPF_FAR) {
        const heading about = {number, {band->sent, end_of_next_message(run, band)}};
        if (atomic_load_explicit(&band->progress, memory_order_acquire) < about.positions.end)
            return;
        const size_t size = move_band(run, about, MEASURE, NULL);
        char *message = memcpy(hpf_resize(NULL, size, 1), &about, sizeof about);
        move_band(run, about, PACK, message);
        hpf_board_publish(news.board, message, size);
        band->sent = about.positions.end;
    }
}

/* Each thread is at one band, so those after the first few have nothing to send. */
static void send_own(hpf_triangle_run *run) {
    int open = 0;
    for (size_t number = news.unsent; number < run->bands.count && open < run->threads; number++) {
        const hpf_band *band = &run->bands.items[number];
        if (band->process == hpf_process_rank()) {
            send_band(run, number);
            open += band->sent < HPF_FAR;
        }
        news.unsent += open == 0;
    }
}

bool hpf_news_exchange(hpf_triangle_run *run) {
    send_own(run);
    hpf_board_tend(news.board);
    bool is_all = news.unsent == run->bands.count;
    for (int from = 0; from < hpf_process_count(); from++) {
        for (const void *message;
             news.unfinished[from] > 0 && (message = hpf_board_take(news.board, from));) {
            const heading *about = message;
            move_band(run, *about, UNPACK, (char *)message);
            news.unfinished[from] -= about->positions.end == HPF_FAR;
            atomic_store_explicit(&run->bands.items[about->band].progress, about->positions.end,
                                  memory_order_release);
        }
        is_all &= news.unfinished[from] == 0;
    }
    return is_all;
}

/* The same as move_row, with the row's kept variables and the resident elements that it has yet to read.
 * Those are read where they arrive. */
static size_t move_mixed_row(const hpf_triangle_run *run, hpf_index trip, hpf_band_row *row, hpf_index from,
                             motion way, char *message, size_t offset) {
    for (int r = 0; r < run->resident_count; r++) {
        const hpf_range addresses =
            hpf_row_addresses(run, &run->residents[r], trip, (hpf_range){from, HPF_FAR});
        const size_t size = (size_t)hpf_range_size(addresses);
        offset = hpf_round_up(offset, ALIGNMENT);
        if (way == PACK && size > 0)
            memcpy(message + offset, (const void *)(addresses.begin + row->hpf_shifts[r]), size);
        else if (way == UNPACK)
            row->hpf_shifts[r] = (hpf_index)(message + offset) - addresses.begin;
        offset += size;
    }
    const size_t kept = (size_t)run->nest->hpf_kept_count * HPF_KEPT_SIZE;
    if (way != MEASURE && kept > 0)
        memcpy(way == PACK ? message + offset : row->hpf_kept, way == PACK ? row->hpf_kept : message + offset,
               kept);
    return move_row(run, trip, HPF_ALL_POSITIONS, way, message, offset + kept);
}

void hpf_band_gather(const hpf_triangle_run *run, hpf_range trips, hpf_band_row rows[], hpf_index from) {
    const size_t processes = (size_t)hpf_process_count(), count = (size_t)hpf_range_size(trips);
    HPF_AUTO size_t *sizes = hpf_new(3 * processes, sizeof *sizes);
    HPF_AUTO int *owners = hpf_new(count, sizeof *owners);
    size_t *starts = sizes + processes, *offsets = starts + processes, total = 0;
    for (size_t k = 0; k < count; k++) {
        const int owner = owners[k] = hpf_owner_of_trip(run, trips.begin + (hpf_index)k);
        sizes[owner] =
            move_mixed_row(run, trips.begin + (hpf_index)k, &rows[k], from, MEASURE, NULL, sizes[owner]);
    }
    for (size_t p = 0; p < processes; p++) {
        starts[p] = offsets[p] = total;
        total += hpf_round_up(sizes[p], ALIGNMENT);
    }
    char *all = hpf_buffer_aligned(&news.gathered, total + ALIGNMENT);
    for (motion way = PACK; way <= UNPACK; way++) {
        for (size_t k = 0; k < count; k++)
            if ((owners[k] == hpf_process_rank()) == (way == PACK))
                offsets[owners[k]] = move_mixed_row(run, trips.begin + (hpf_index)k, &rows[k], from, way, all,
                                                    offsets[owners[k]]);
        if (way == PACK)
            hpf_all_gather(all, sizes, starts);
    }
}
