/* The runtime's errors and warnings. */
#include "base/base.h"
#include "base/hash.h"
#include "base/hooks.h"
#include <stdarg.h>
#include <stdatomic.h>
#include <unistd.h>

enum { LONGEST_MESSAGE = 2048 };

hpf_hook_table hpf_hooks;
FILE *hpf_replaced_errors;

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

void hpf_job_report_failure(bool is_common, const hpf_site *site, const char *format, ...) {
    hpf_job_claim_ending();
    va_list values;
    va_start(values, format);
    report(is_common ? stderr : hpf_local_errors(), site, "error", format, values);
    va_end(values);
    HPF_HOOK(end_job, is_common);
    _exit(EXIT_FAILURE);
}

/* A warning is known by its place and its format, so one line can have warnings of several kinds. */
static bool is_first_warning(const hpf_site *site, const char *format) {
    static hpf_hash files;
    const char *file = site && site->hpf_file ? site->hpf_file : "";
    const uint64_t key = hpf_mix(hpf_mix(0, (uintptr_t)format), site ? site->hpf_line : 0);
    HPF_EACH_MATCH(match, &files, key)
        if (strcmp(match->value, file) == 0)
            return false;
    hpf_hash_add(&files, key, hpf_duplicate(file, strlen(file)));
    return true;
}

void hpf_warn(const hpf_site *site, const char *format, ...) {
    if (!is_first_warning(site, format))
        return;
    HPF_KEEP_ERRNO;
    va_list values;
    va_start(values, format);
    report(stderr, site, "warning", format, values);
    va_end(values);
}

void hpf_job_claim_ending(void) {
    static atomic_flag claimed = ATOMIC_FLAG_INIT;
    static _Thread_local bool is_mine;
    if (!is_mine && atomic_flag_test_and_set(&claimed))
        for (;;)
            pause();
    is_mine = true;
}

void hpf_say(hpf_phrase *phrase, const char *format, ...) {
    const size_t used = strlen(phrase->chars);
    va_list values;
    va_start(values, format);
    vsnprintf(phrase->chars + used, sizeof phrase->chars - used, format, values);
    va_end(values);
}
