/* The table that adds up the profile's rows of all processes. */
#include "comm/comm.h"
#include "layout/runs.h"
#include "meter/rows.h"
#include "process/process.h"
#include "profile/profile.h"
#include <inttypes.h>
#include <unistd.h>

/* Followed by the file and what it is, each with its null. */
typedef struct {
    hpf_figures figures;
    int line;
} packed_row;

static hpf_buffer pack_rows(void) {
    hpf_buffer all = {0};
    HPF_EACH(each, &hpf_measured.rows) {
        const hpf_row *row = *each;
        packed_row packed = {row->figures, row->line};
        hpf_figures *own = &packed.figures;
        if (!row->thread_work)
            own->work = own->most_work = own->time - own->waiting;
        for (int t = 0; row->thread_work && t < hpf_thread_count(); t++) {
            own->work += row->thread_work[t] / hpf_thread_count();
            own->most_work = hpf_max(own->most_work, row->thread_work[t]);
        }
        hpf_buffer_append(&all, &packed, sizeof packed);
        hpf_buffer_print(&all, "%s%c%s%c", row->file, 0, row->what, 0);
    }
    return all;
}

static void add(hpf_figures *sum, const hpf_figures *more) {
    sum->calls = hpf_max(sum->calls, more->calls);
    sum->messages += more->messages;
    sum->collectives += more->collectives;
    sum->bytes += more->bytes;
    sum->time += more->time;
    sum->waiting += more->waiting;
    sum->work += more->work;
    sum->most_work = hpf_max(sum->most_work, more->most_work);
}

static void add_rows(const hpf_buffer *rows, void *unused) {
    (void)unused;
    for (const char *at = rows->items; at < rows->items + rows->count;) {
        packed_row packed;
        memcpy(&packed, at, sizeof packed);
        const char *file = at + sizeof packed, *what = file + strlen(file) + 1;
        add(&hpf_row_at(file, packed.line, what)->sum, &packed.figures);
        at = what + strlen(what) + 1;
    }
}

static int longest_first(const void *one, const void *other) {
    const hpf_nanoseconds a = (*(hpf_row *const *)one)->sum.time, b = (*(hpf_row *const *)other)->sum.time;
    return (a < b) - (a > b);
}

/* The mean of the processes, with a point whatever the program's locale is. */
static void print_seconds(hpf_nanoseconds sum) {
    const int64_t microseconds = (sum / hpf_process_count() + 500) / 1000;
    dprintf(STDERR_FILENO, " %4" PRId64 ".%06" PRId64, microseconds / 1000000, microseconds % 1000000);
}

static void print_figures(const hpf_figures *sum) {
    char calls[24] = "-", imbalance[24] = "-";
    if (sum->calls > 0)
        snprintf(calls, sizeof calls, "%" PRId64, sum->calls);
    if (sum->work > 0)
        snprintf(
            imbalance, sizeof imbalance, "%.0f%%",
            100 * ((double)hpf_max(sum->most_work * hpf_process_count(), sum->work) / (double)sum->work - 1));
    dprintf(STDERR_FILENO, "%9s", calls);
    print_seconds(sum->time);
    print_seconds(sum->waiting);
    dprintf(STDERR_FILENO, " %9s %9" PRId64 " %11" PRId64 " %13" PRId64 "  ", imbalance, sum->messages,
            sum->collectives, sum->bytes);
}

/* The program may have closed or replaced its stream, so this writes to the descriptor. */
void hpf_table_print(void) {
    hpf_collect(pack_rows(), add_rows, NULL);
    if (hpf_process_rank() != 0)
        return;
    const int processes = hpf_process_count(), threads = hpf_thread_count();
    dprintf(STDERR_FILENO, "HPF profile: %d process%s of %d thread%s; times are in seconds\n", processes,
            processes == 1 ? "" : "es", threads, threads == 1 ? "" : "s");
    dprintf(STDERR_FILENO, "%9s %11s %11s %9s %9s %11s %13s  %s\n", "calls", "time", "waiting", "imbalance",
            "messages", "collectives", "bytes", "line");
    qsort((void *)hpf_measured.rows.items, hpf_measured.rows.count, sizeof(hpf_row *), longest_first);
    hpf_figures all = {0};
    HPF_EACH(each, &hpf_measured.rows) {
        const hpf_row *row = *each;
        print_figures(&row->sum);
        if (*row->file)
            dprintf(STDERR_FILENO, "%s:%d: ", row->file, row->line);
        dprintf(STDERR_FILENO, "%s\n", row->what);
        add(&all, &row->sum);
    }
    all.calls = all.work = 0;
    print_figures(&all);
    dprintf(STDERR_FILENO, "total\n");
    if (HPF_PROCESSES + HPF_THREADS == 0)
        dprintf(STDERR_FILENO, "In serial mode, loops that run as they are written have no row.\n");
}
