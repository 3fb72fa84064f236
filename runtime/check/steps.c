/* Compares the processes' next steps. */
#include "check/steps.h"
#include "process/life.h"
#include "process/unload.h"
#include "transport/transport.h"
#include <errno.h>
#include <hpf/access.h>
#include <hpf/check.h>
#include <stdio.h>
#include <string.h>

/* Where a process stands, in a form that can be sent. */
typedef struct {
    uint64_t step, accesses;
    char place[512], what[128], accessed[512];
} position;

static bool is_on;
static hpf_site latest, latest_access, last_agreed;
static uint64_t accesses;

void hpf_check_start(void) { is_on = hpf_process_count() > 1; }

static bool applies(void) { return hpf_thread_state() == HPF_IN_STEP && is_on && !hpf_job_has_ended(); }

static uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 29;
}

static uint64_t mix_text(uint64_t hash, const char *text) {
    while (*text)
        hash = mix(hash, (unsigned char)*text++);
    return hash;
}

void hpf_check_place(const char *file, int line) {
    if (applies())
        latest = (hpf_site){file, line};
}

void hpf_steps_note_access(const hpf_site *site, uintptr_t address) {
    if (!applies())
        return;
    latest = latest_access = *site;
    accesses = mix(mix(accesses, address), (uint64_t)site->hpf_line);
}

void hpf_steps_unload(hpf_library library) {
    hpf_library_keep_text(library, &latest.hpf_file);
    hpf_library_keep_text(library, &latest_access.hpf_file);
    hpf_library_keep_text(library, &last_agreed.hpf_file);
}

static void describe(char *text, size_t size, hpf_site site, const char *otherwise) {
    if (site.hpf_file)
        snprintf(text, size, "%s:%d", site.hpf_file, site.hpf_line);
    else
        snprintf(text, size, "%s", otherwise);
}

/* Sets process 0 against the first that differs from it. */
static _Noreturn void explain(uint64_t step, const char *what) {
    position own = {.step = step, .accesses = accesses};
    describe(own.place, sizeof own.place, latest, program_invocation_short_name);
    describe(own.accessed, sizeof own.accessed, latest_access, "none");
    snprintf(own.what, sizeof own.what, "%s", what);
    position zero = own, other = own;
    hpf_broadcast(&zero, sizeof zero, 0);
    const bool differs = own.step != zero.step || own.accesses != zero.accesses;
    const int process = hpf_all_min(differs ? hpf_process_rank() : hpf_process_count());
    hpf_broadcast(&other, sizeof other, process);
    char agreed[sizeof own.place];
    describe(agreed, sizeof agreed, last_agreed, "their start");
    if (zero.accesses != other.accesses)
        hpf_fail(NULL,
                 "the processes have diverged since %s: they have used different elements of mapped arrays\n"
                 "note: the last use by process 0: %s\nnote: the last use by process %d: %s",
                 agreed, zero.accessed, process, other.accessed);
    const bool look_alike = strcmp(zero.place, other.place) == 0 && strcmp(zero.what, other.what) == 0;
    hpf_fail(NULL,
             "the processes have diverged since %s\n%s: note: process 0 came this far; its next step is %s\n"
             "%s: note: process %d came this far; its next step is %s%s",
             agreed, zero.place, zero.what, other.place, process, other.what,
             look_alike ? ", with other sizes or arrays" : "");
}

void hpf_steps_compare(const char *what, uint64_t detail) {
    if (!HPF_PROCESSES || !applies())
        return;
    is_on = false; /* the transport calls this before its collectives */
    const uint64_t step = mix_text(mix(1, detail), what), own = mix(step, accesses);
    /* Where any two differ in a bit, it ends up set in both words. */
    uint64_t words[2] = {own, ~own};
    hpf_all_or(words, sizeof words);
    if (words[0] & words[1])
        explain(step, what);
    last_agreed = latest;
    latest_access = (hpf_site){0};
    is_on = true;
}

void hpf_steps_compare_loop(const hpf_site *site, const hpf_nest *nest) {
    if (!HPF_PROCESSES || !applies())
        return;
    latest = *site;
    uint64_t detail = mix_text((uint64_t)site->hpf_line, site->hpf_file);
    for (const hpf_level *level = nest->hpf_levels; level < nest->hpf_levels + nest->hpf_depth; level++)
        detail = mix(mix(mix(detail, (uint64_t)level->hpf_first), (uint64_t)level->hpf_step),
                     (uint64_t)level->hpf_trips);
    for (int view = 0; view < nest->hpf_view_count; view++)
        if (HPF_IN_ARENA(nest->hpf_views[view].hpf_root))
            detail = mix(detail, (uintptr_t)nest->hpf_views[view].hpf_root);
    hpf_steps_compare("starting a parallel loop", detail);
}
