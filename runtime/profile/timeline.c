/* The trace, in the JSON format of Chrome's and Perfetto's viewers. */
#include "comm/comm.h"
#include "meter/rows.h"
#include "profile/profile.h"
#include <inttypes.h>
#include <unistd.h>

static void write_escaped(hpf_buffer *out, const char *text) {
    for (; *text; text++)
        if (*text == '"' || *text == '\\' || (unsigned char)*text < ' ')
            hpf_buffer_print(out, "\\u%04x", *text);
        else
            HPF_PUSH(out, *text);
}

/* The format and the arguments for nanoseconds, as microseconds with a point in any locale. */
#define MICROSECONDS "%" PRId64 ".%03" PRId64
#define IN_MICROSECONDS(time) (time) / 1000, (time) % 1000

static hpf_buffer own_events(void) {
    const int process = hpf_process_rank();
    hpf_buffer out = {0};
    hpf_buffer_print(
        &out, "%s{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%d,\"args\":{\"name\":\"process %d\"}}",
        process == 0 ? "" : ",\n", process, process);
    HPF_EACH(e, &hpf_measured.events) {
        hpf_buffer_print(&out,
                         ",\n{\"ph\":\"X\",\"pid\":%d,\"tid\":%d,\"ts\":" MICROSECONDS
                         ",\"dur\":" MICROSECONDS ",\"name\":\"",
                         process, e->thread, IN_MICROSECONDS(e->begin), IN_MICROSECONDS(e->end - e->begin));
        if (!e->name && *e->row->file) {
            write_escaped(&out, e->row->file);
            hpf_buffer_print(&out, ":%d: ", e->row->line);
        }
        write_escaped(&out, e->name ? e->name : e->row->what);
        hpf_buffer_append(&out, "\"}", 2);
    }
    return out;
}

static void append(const hpf_buffer *events, void *file) {
    if (file)
        fwrite(events->items, 1, events->count, file);
}

void hpf_timeline_write(const char *path) {
    const bool is_whole = hpf_all_min(hpf_measured.events.count < HPF_MOST_EVENTS),
               writes = hpf_process_rank() == 0;
    FILE *file = writes ? fopen(path, "w") : NULL;
    int error = writes && !file ? errno : 0;
    if (file)
        fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n", file);
    hpf_collect(own_events(), append, file);
    if (file) {
        fputs("\n]}\n", file);
        const bool failed = ferror(file);
        error = fclose(file) != 0 || failed ? errno : 0;
    }
    if (error)
        dprintf(STDERR_FILENO, "%s: warning: cannot write the trace to '%s': %s\n",
                program_invocation_short_name, path, strerror(error));
    if (writes && !is_whole)
        dprintf(STDERR_FILENO, "%s: warning: the trace holds only the first %d events of each process\n",
                program_invocation_short_name, HPF_MOST_EVENTS);
}
