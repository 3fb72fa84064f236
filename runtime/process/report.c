/* The runtime's errors and warnings, and memory whose lack is an error. */
#include "io/io.h"
#include "process/life.h"
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_MESSAGE = 2048 };

/* One write, so that the messages of several processes do not mingle. */
static void report(FILE *stream, const hpf_site *site, const char *kind, const char *format, va_list values) {
    char text[LONGEST_MESSAGE];
    vsnprintf(text, sizeof text, format, values);
    if (site && site->hpf_file)
        fprintf(stream, "%s:%d: %s: %s\n", site->hpf_file, site->hpf_line, kind, text);
    else
        fprintf(stream, "%s: %s: %s\n", program_invocation_short_name, kind, text);
    fflush(stream);
}

void hpf_fail(const hpf_site *site, const char *format, ...) {
    hpf_job_claim_ending();
    va_list values;
    va_start(values, format);
    report(stderr, site, "error", format, values);
    va_end(values);
    hpf_job_end(EXIT_FAILURE);
}

void hpf_fail_alone(const hpf_site *site, const char *format, ...) {
    hpf_job_claim_ending();
    va_list values;
    va_start(values, format);
    report(hpf_file_local_errors(), site, "error", format, values);
    va_end(values);
    hpf_job_abort(EXIT_FAILURE);
}

/* A warning is known by its place and its format, so one line can have warnings of several kinds. */
typedef struct warning {
    struct warning *next;
    const char *format;
    int line;
    char file[];
} warning;

static bool is_first_warning(const hpf_site *site, const char *format) {
    static warning *given;
    const char *file = site && site->hpf_file ? site->hpf_file : "";
    const int line = site ? site->hpf_line : 0;
    for (const warning *old = given; old; old = old->next)
        if (old->line == line && old->format == format && strcmp(old->file, file) == 0)
            return false;
    const size_t size = strlen(file) + 1;
    warning *first = hpf_new(1, sizeof *first + size);
    *first = (warning){given, format, line};
    memcpy(first->file, file, size);
    given = first;
    return true;
}

void hpf_warn(const hpf_site *site, const char *format, ...) {
    if (!is_first_warning(site, format))
        return;
    const int kept_errno = errno;
    va_list values;
    va_start(values, format);
    report(stderr, site, "warning", format, values);
    va_end(values);
    errno = kept_errno;
}

static void *require_memory(void *memory, size_t count, size_t size, int kept_errno) {
    if (!memory)
        hpf_fail_alone(NULL, "out of memory: cannot allocate %zu times %zu bytes", count, size);
    errno = kept_errno;
    return memory;
}

void *hpf_new(size_t count, size_t size) {
    const int kept_errno = errno;
    return require_memory(count && size ? calloc(count, size) : malloc(1), count, size, kept_errno);
}

void *hpf_resize(void *old, size_t count, size_t size) {
    const int kept_errno = errno;
    void *memory = count && size ? reallocarray(old, count, size) : realloc(old, 1);
    return require_memory(memory, count, size, kept_errno);
}
