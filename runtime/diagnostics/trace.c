/* The trace, in the JSON format of Chrome's and Perfetto's viewers. */
#include "diagnostics/tally.h"
#include "process/process.h"
#include "transport/transport.h"
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_EVENTS = 250000 }; /* for each process; about 30 MB of text */

typedef struct {
    const hpf_row *row;
    const char *name;
    int thread;
    hpf_nanoseconds begin, end;
} event;

static char *destination;
static event *events;
static size_t count;

/* The program may change its directory. */
void hpf_trace_start(const char *path) {
    char *folder = *path == '/' ? NULL : getcwd(NULL, 0);
    if (asprintf(&destination, "%s%s%s", folder ? folder : "", folder ? "/" : "", path) < 0)
        hpf_fail_alone(NULL, "no memory for the trace");
    free(folder);
    events = hpf_new(MOST_EVENTS, sizeof *events);
}

void hpf_trace_add(const hpf_row *row, const char *name, int thread, hpf_nanoseconds begin,
                   hpf_nanoseconds end) {
    if (events && count < MOST_EVENTS)
        events[count++] = (event){row, name, thread, begin, end};
}

static void write_escaped(FILE *out, const char *text) {
    for (; *text; text++)
        if (*text == '"' || *text == '\\' || (unsigned char)*text < ' ')
            fprintf(out, "\\u%04x", *text);
        else
            fputc(*text, out);
}

static void write_microseconds(FILE *out, const char *key, hpf_nanoseconds time) {
    fprintf(out, ",\"%s\":%" PRId64 ".%03" PRId64, key, time / 1000, time % 1000);
}

static void write_events(FILE *out) {
    const int process = hpf_process_rank();
    fprintf(out, "%s{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%d,\"args\":{\"name\":\"process %d\"}}",
            process == 0 ? "" : ",\n", process, process);
    for (const event *e = events; e < events + count; e++) {
        fprintf(out, ",\n{\"ph\":\"X\",\"pid\":%d,\"tid\":%d", process, e->thread);
        write_microseconds(out, "ts", e->begin);
        write_microseconds(out, "dur", e->end - e->begin);
        fputs(",\"name\":\"", out);
        if (!e->name && *e->row->file) {
            write_escaped(out, e->row->file);
            fprintf(out, ":%d: ", e->row->line);
        }
        write_escaped(out, e->name ? e->name : e->row->what);
        fputs("\"}", out);
    }
}

static void append(const char *bytes, size_t size, void *file) {
    if (file)
        fwrite(bytes, 1, size, file);
}

static void write_file(void) {
    FILE *file = fopen(destination, "w");
    int error = file ? 0 : errno;
    if (file)
        fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n", file);
    hpf_collect(write_events, append, file);
    if (file) {
        fputs("\n]}\n", file);
        const bool failed = ferror(file);
        error = fclose(file) != 0 || failed ? errno : 0;
    }
    if (error)
        dprintf(STDERR_FILENO, "%s: warning: cannot write the trace to '%s': %s\n",
                program_invocation_short_name, destination, strerror(error));
}

void hpf_trace_write(void) {
    if (!events)
        return;
    const bool is_whole = hpf_all_min(count < MOST_EVENTS);
    if (hpf_process_rank() != 0) {
        hpf_collect(write_events, NULL, NULL);
        return;
    }
    write_file();
    if (!is_whole)
        dprintf(STDERR_FILENO, "%s: warning: the trace holds only the first %d events of each process\n",
                program_invocation_short_name, MOST_EVENTS);
}
