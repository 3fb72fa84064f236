/* Warnings about the lines that were not divided well, and took a real share of the run.
 *
 * Only process 0's clock counts, and it decides nothing but what is printed. The main thread calls these in
 * step. Nothing here changes errno. */
#ifndef HPF_METER_SLOW_H
#define HPF_METER_SLOW_H

#include "process/unload.h"

typedef enum {
    HPF_SLOW_LOOP, /* as written */
    HPF_SLOW_CALL, /* with a copy-in */
    HPF_SLOW_SEQUENTIAL_ELEMENTS,
    HPF_SLOW_WINDOWS, /* loops inside it run as written */
    HPF_SLOW_DIVIDED_ELEMENTS,
    HPF_SLOW_DIVIDED /* for less gain than cost */
} hpf_slow_form;
enum { HPF_SLOW_FORMS = HPF_SLOW_DIVIDED + 1 };

typedef struct hpf_slow_line {
    struct hpf_slow_line *next;
    hpf_site at;
    hpf_slow_form form; /* the present one; the warning speaks of the one that took longest */
    const hpf_obstacle *why[HPF_SLOW_FORMS];
    double seconds_in[HPF_SLOW_FORMS];
    const hpf_obstacle *limit; /* what has kept it from running as written, or NULL */
    const char *array;         /* the largest that it has had a copy of, or NULL */
    size_t copied;
    double seconds;
    unsigned long brief_runs;
    bool is_reported;
} hpf_slow_line;

/* Once the threads are counted. Reads the environment. */
void hpf_slow_start(int process, int process_count);
/* Prints the warnings; later calls do nothing. */
void hpf_slow_finish(void);
void hpf_slow_unload(hpf_module library);

/* The one record for this line, which lasts for the run. */
hpf_slow_line *hpf_slow_line_at(hpf_site at);

/* Says how the line runs now. */
static inline void hpf_slow_describe(hpf_slow_line *line, hpf_slow_form form, const hpf_obstacle *why,
                                     const char *array, size_t copied) {
    line->form = form;
    line->why[form] = why;
    if (copied > line->copied) {
        line->array = array;
        line->copied = copied;
    }
}

/* Charges the line with the time until hpf_slow_end gets the result, unless another is being charged. */
int hpf_slow_begin(hpf_slow_line *line);
void hpf_slow_end(int ticket);

/* Processes are about to share some work. A line that is being charged is let off, unless it has the ticket.
 */
void hpf_slow_note_division(int ticket);

#endif
