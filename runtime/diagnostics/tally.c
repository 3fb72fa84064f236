/* The rows of the profile, and the table that adds up those of all processes. */
#include "diagnostics/tally.h"
#include "process/process.h"
#include "transport/transport.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BUCKETS = 1024 };

typedef struct entry {
    hpf_row row;
    struct entry *next; /* in its bucket */
    hpf_figures sum;    /* of all processes */
} entry;

static entry *buckets[BUCKETS], **entries;
static size_t count;

static char *copy_of(const char *text) { return memcpy(hpf_new(strlen(text) + 1, 1), text, strlen(text)); }

static entry *entry_for(const char *file, int line, const char *what) {
    entry **bucket = &buckets[(unsigned)line % BUCKETS];
    for (entry *e = *bucket; e; e = e->next)
        if (e->row.line == line && strcmp(e->row.what, what) == 0 && strcmp(e->row.file, file) == 0)
            return e;
    entry *e = hpf_new(1, sizeof *e);
    *e = (entry){.row = {.file = copy_of(file), .what = copy_of(what), .line = line}, .next = *bucket};
    entries = (entry **)hpf_resize((void *)entries, count + 1, sizeof *entries);
    return *bucket = entries[count++] = e;
}

hpf_row *hpf_tally_row(const char *file, int line, const char *what) {
    return &entry_for(file, line, what)->row;
}

static int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }

/* Followed by the file and what it is, each with its null. */
typedef struct {
    hpf_figures figures;
    int line;
} packed_row;

static void pack_rows(FILE *out) {
    for (size_t k = 0; k < count; k++) {
        const hpf_row *row = &entries[k]->row;
        packed_row packed = {row->figures, row->line};
        hpf_figures *own = &packed.figures;
        if (!row->thread_work)
            own->work = own->most_work = own->time - own->waiting;
        for (int t = 0; row->thread_work && t < hpf_thread_count(); t++) {
            own->work += row->thread_work[t] / hpf_thread_count();
            own->most_work = larger(own->most_work, row->thread_work[t]);
        }
        fwrite(&packed, sizeof packed, 1, out);
        fprintf(out, "%s%c%s%c", row->file, 0, row->what, 0);
    }
}

static void add(hpf_figures *sum, const hpf_figures *more) {
    sum->calls = larger(sum->calls, more->calls);
    sum->messages += more->messages;
    sum->collectives += more->collectives;
    sum->bytes += more->bytes;
    sum->time += more->time;
    sum->waiting += more->waiting;
    sum->work += more->work;
    sum->most_work = larger(sum->most_work, more->most_work);
}

static void add_rows(const char *bytes, size_t size, void *unused) {
    (void)unused;
    for (const char *at = bytes; at < bytes + size;) {
        packed_row packed;
        memcpy(&packed, at, sizeof packed);
        const char *file = at + sizeof packed, *what = file + strlen(file) + 1;
        add(&entry_for(file, packed.line, what)->sum, &packed.figures);
        at = what + strlen(what) + 1;
    }
}

static int longest_first(const void *one, const void *other) {
    const hpf_nanoseconds a = (*(entry *const *)one)->sum.time, b = (*(entry *const *)other)->sum.time;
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
            100 * ((double)larger(sum->most_work * hpf_process_count(), sum->work) / (double)sum->work - 1));
    dprintf(STDERR_FILENO, "%9s", calls);
    print_seconds(sum->time);
    print_seconds(sum->waiting);
    dprintf(STDERR_FILENO, " %9s %9" PRId64 " %11" PRId64 " %13" PRId64 "  ", imbalance, sum->messages,
            sum->collectives, sum->bytes);
}

/* The program may have closed or replaced its stream, so this writes to the descriptor. */
void hpf_tally_print(void) {
    hpf_collect(pack_rows, add_rows, NULL);
    if (hpf_process_rank() != 0)
        return;
    const int processes = hpf_process_count(), threads = hpf_thread_count();
    dprintf(STDERR_FILENO, "HPF profile: %d process%s of %d thread%s; times are in seconds\n", processes,
            processes == 1 ? "" : "es", threads, threads == 1 ? "" : "s");
    dprintf(STDERR_FILENO, "%9s %11s %11s %9s %9s %11s %13s  %s\n", "calls", "time", "waiting", "imbalance",
            "messages", "collectives", "bytes", "line");
    qsort((void *)entries, count, sizeof *entries, longest_first);
    hpf_figures all = {0};
    for (size_t k = 0; k < count; k++) {
        const hpf_row *row = &entries[k]->row;
        print_figures(&entries[k]->sum);
        if (*row->file)
            dprintf(STDERR_FILENO, "%s:%d: ", row->file, row->line);
        dprintf(STDERR_FILENO, "%s\n", row->what);
        add(&all, &entries[k]->sum);
    }
    all.calls = all.work = 0;
    print_figures(&all);
    dprintf(STDERR_FILENO, "total\n");
    if (HPF_PROCESSES + HPF_THREADS == 0)
        dprintf(STDERR_FILENO, "In serial mode, loops that run as they are written have no row.\n");
}
