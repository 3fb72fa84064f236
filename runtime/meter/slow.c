/* Timing the lines that run slowly, and wording the warnings. */
#include "meter/slow.h"
#include "base/hash.h"
#include "process/flags.h"
#include "process/process.h"
#include <time.h>

/* A line is reported from this share of the run on; and the worst is, if all together have the second. */
static const double real_share = 0.1, real_total_share = 0.3;
/* In seconds: less is not worth a word, and more is said at once, since the job may never reach its end. */
static const double least_time = 0.05, urgent_time = 10;
static const double least_idle_job = 0.1;

/* Of a line that keeps being so brief that the clock would show, only some runs are timed. */
static const double brief = 5e-6;
enum { BRIEF_RUNS_TIMED = 1000, SAMPLING = 31 };

static bool is_on, has_divided;
static int processes;
static double origin, origin_of_work;
static hpf_slow_line *lines;
static hpf_hash lines_by_number;

static struct {
    hpf_slow_line *line;
    int ticket, weight;
    double begin;
} charged;

void hpf_slow_start(int process, int process_count) {
    processes = process_count;
    is_on = process == 0 && processes * hpf_thread_count() > 1 && hpf_warnings_are_on();
    origin = hpf_seconds_on(CLOCK_MONOTONIC);
    origin_of_work = hpf_seconds_on(CLOCK_THREAD_CPUTIME_ID);
}

hpf_slow_line *hpf_slow_line_at(hpf_site at) {
    HPF_EACH_MATCH(match, &lines_by_number, (uint64_t)at.hpf_line) {
        hpf_slow_line *known = match->value;
        if (known->at.hpf_file == at.hpf_file || strcmp(known->at.hpf_file, at.hpf_file) == 0)
            return known;
    }
    lines = hpf_duplicate(&(hpf_slow_line){.next = lines, .at = at}, sizeof *lines);
    hpf_hash_add(&lines_by_number, (uint64_t)at.hpf_line, lines);
    return lines;
}

static void keep_obstacle(hpf_module library, const hpf_obstacle **why) {
    if (!hpf_module_holds(library, *why))
        return;
    hpf_obstacle *copy = hpf_duplicate(*why, sizeof *copy);
    hpf_module_keep_text(library, &copy->hpf_cause);
    hpf_module_keep_text(library, &copy->hpf_remedy);
    *why = copy;
}

void hpf_slow_unload(hpf_module library) {
    for (hpf_slow_line *line = lines; line; line = line->next) {
        hpf_module_keep_text(library, &line->at.hpf_file);
        hpf_module_keep_text(library, &line->array);
        keep_obstacle(library, &line->limit);
        for (int form = 0; form < HPF_SLOW_FORMS; form++)
            keep_obstacle(library, &line->why[form]);
    }
}

static void print_form(FILE *out, const hpf_slow_line *line, hpf_slow_form form) {
    static const char *const forms[HPF_SLOW_FORMS] = {
        [HPF_SLOW_LOOP] = "this loop runs %s",
        [HPF_SLOW_CALL] = "this call runs %s",
        [HPF_SLOW_SEQUENTIAL_ELEMENTS] = "this loop runs %s, element by element",
        [HPF_SLOW_WINDOWS] = "this loop runs %s, on copies of a few rows at a time",
        [HPF_SLOW_DIVIDED_ELEMENTS] = "this parallel loop runs element by element",
        [HPF_SLOW_DIVIDED] = "this parallel loop costs more to divide than it gains"};
    fprintf(out, forms[form], processes > 1 ? "on every process" : "on one thread");
    const bool has_copy = line->array && (form == HPF_SLOW_LOOP || form == HPF_SLOW_CALL);
    if (has_copy && line->copied < 1000000)
        fprintf(out, ", on a copy of '%s' (%zu kB)", line->array, (line->copied + 999) / 1000);
    else if (has_copy)
        fprintf(out, ", on a copy of '%s' (%zu MB)", line->array, (line->copied + 500000) / 1000000);
}

static void print_obstacle(FILE *out, hpf_site at, const hpf_obstacle *why) {
    if (why && why->hpf_cause)
        fprintf(out, "%s:%d: note: %s\n%s:%d: note: %s\n", at.hpf_file, at.hpf_line, why->hpf_cause,
                at.hpf_file, at.hpf_line, why->hpf_remedy);
}

static void report(hpf_slow_line *line, double run) {
    if (line->is_reported)
        return;
    line->is_reported = true;
    HPF_KEEP_ERRNO;
    hpf_slow_form form = HPF_SLOW_LOOP;
    for (hpf_slow_form other = form; (int)other < HPF_SLOW_FORMS; other++)
        form = line->seconds_in[other] > line->seconds_in[form] ? other : form;
    FILE *out = hpf_local_errors();
    fprintf(out, "%s:%d: warning: ", line->at.hpf_file, line->at.hpf_line);
    print_form(out, line, form);
    fprintf(out, ", and took %.0f%% of the run%s\n", line->seconds < run ? 100 * line->seconds / run : 100,
            is_on ? " so far" : "");
    print_obstacle(out, line->at, line->why[form]);
    if (form != HPF_SLOW_LOOP)
        print_obstacle(out, line->at, line->limit);
    fflush(out);
}

int hpf_slow_begin(hpf_slow_line *line) {
    HPF_HIDE_FLAGS;
    if (charged.line && charged.line->form == HPF_SLOW_SEQUENTIAL_ELEMENTS && line->array)
        hpf_slow_describe(charged.line, HPF_SLOW_WINDOWS, charged.line->why[charged.line->form], NULL, 0);
    if (!is_on || charged.line)
        return 0;
    charged.line = line;
    charged.weight = line->brief_runs < BRIEF_RUNS_TIMED ? 1 : ++line->brief_runs % SAMPLING ? 0 : SAMPLING;
    if (charged.weight > 0)
        charged.begin = hpf_seconds_on(CLOCK_MONOTONIC);
    return charged.ticket = charged.ticket % 1000000 + 1;
}

void hpf_slow_end(int ticket) {
    HPF_HIDE_FLAGS;
    hpf_slow_line *line = charged.line;
    if (!line || ticket != charged.ticket)
        return;
    charged.line = NULL;
    if (charged.weight == 0)
        return;
    const double now = hpf_seconds_on(CLOCK_MONOTONIC), time = now - charged.begin;
    /* One long run among brief ones may be a pause of the machine's, and stands only for itself. */
    const double weighed = time < SAMPLING * brief ? time * charged.weight : time;
    line->seconds += weighed;
    line->seconds_in[line->form] += weighed;
    line->brief_runs = time < brief ? line->brief_runs + (charged.weight == 1) : 0;
    if (line->seconds >= urgent_time && line->seconds >= real_share * (now - origin))
        report(line, now - origin);
}

void hpf_slow_note_division(int ticket) {
    has_divided = true;
    if (ticket != charged.ticket)
        charged.line = NULL;
}

static hpf_slow_line *worst_unreported(void) {
    hpf_slow_line *worst = NULL;
    for (hpf_slow_line *line = lines; line; line = line->next)
        if (!line->is_reported && (!worst || line->seconds > worst->seconds))
            worst = line;
    return worst;
}

void hpf_slow_finish(void) {
    if (!is_on || !hpf_job_is_ours())
        return;
    hpf_slow_end(charged.ticket);
    is_on = false;
    const double run = hpf_seconds_on(CLOCK_MONOTONIC) - origin;
    double total = 0;
    bool has_reported = false;
    for (const hpf_slow_line *line = lines; line; line = line->next) {
        total += line->seconds;
        has_reported |= line->is_reported;
    }
    for (hpf_slow_line *line; (line = worst_unreported()); has_reported = true) {
        const bool counts = line->seconds >= least_time && line->seconds >= real_share * run;
        if (!counts && (has_reported || total < least_time || total < real_total_share * run))
            break;
        report(line, run);
    }
    if (processes > 1 && !has_divided &&
        hpf_seconds_on(CLOCK_THREAD_CPUTIME_ID) - origin_of_work >= least_idle_job)
        fprintf(hpf_local_errors(),
                "%s: warning: no loop was divided, so each of the %d processes did all of the work\n"
                "%s: note: distribute the large arrays, and mark their outer loops 'independent'; "
                "-Whpf-suggestions finds such loops\n",
                program_invocation_short_name, processes, program_invocation_short_name);
    fflush(hpf_local_errors());
}
