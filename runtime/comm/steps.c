/* Compares the processes' next steps. */
#include "base/hash.h"
#include "comm/comm.h"
#include "process/process.h"
#include <hpf/check.h>

/* Where a process stands, in a form that can be sent. */
typedef struct {
    uint64_t step, accesses;
    char place[512], what[128], accessed[512];
} position;

static bool is_on;
static hpf_site latest, latest_access, last_agreed;
static uint64_t accesses;

void hpf_check_start(void) { is_on = hpf_process_count() > 1; }

static bool applies(void) { return hpf_thread_state() == HPF_IN_STEP && is_on && !hpf_job.has_ended; }

void hpf_check_place(const char *file, int line) {
    if (applies())
        latest = (hpf_site){file, line};
}

void hpf_steps_note_access(const hpf_site *site, uintptr_t address) {
    if (!applies())
        return;
    latest = latest_access = *site;
    accesses = hpf_mix(hpf_mix(accesses, address), (uint64_t)site->hpf_line);
}

void hpf_steps_unload(hpf_module library) {
    hpf_module_keep_text(library, &latest.hpf_file);
    hpf_module_keep_text(library, &latest_access.hpf_file);
    hpf_module_keep_text(library, &last_agreed.hpf_file);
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
    const int process = hpf_first_process(differs);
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
    is_on = false; /* each collective calls this first */
    const uint64_t step = hpf_mix(hpf_digest(what, strlen(what)), detail), own = hpf_mix(step, accesses);
    if (!hpf_all_alike(own))
        explain(step, what);
    last_agreed = latest;
    latest_access = (hpf_site){0};
    is_on = true;
}

void hpf_require_in_step(const char *what) {
    if (!HPF_PROCESSES)
        return;
    const hpf_state state = hpf_thread_state();
    if (state != HPF_IN_STEP)
        hpf_fail(NULL, "%s needs all processes, so it cannot happen in %s", what,
                 state == HPF_IN_LOOP        ? "a parallel loop"
                 : hpf_thread_stands_apart() ? "an extrinsic function"
                                             : "the program's own threads");
    hpf_steps_compare(what, 0);
}
