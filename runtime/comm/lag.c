/* Process 0's watcher, and the notes that it sends. */
#include "comm/comm.h"
#include "process/process.h"
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

/* In milliseconds. */
enum {
    SAMPLE = 100,
    DELAY = 1000,       /* the time spent writing that one note stands for */
    LONGEST_LAG = 60000 /* from before the wait: most of that was made up for long ago */
};

enum { NOTE_DELAYED = 1, NOTE_ARRIVED };

/* The watcher may use MPI only while the main thread is certain not to. */
enum { ABSENT, WORKING, WRITING, TELLING };
static atomic_int state;

/* Notes pile up unread, which in another group would slow the matching of its messages. */
static hpf_group notes;

static void *watch(void *unused) {
    for (long spent = 0;;) {
        hpf_pause(SAMPLE);
        int expected = WRITING;
        if (!atomic_compare_exchange_strong(&state, &expected, TELLING))
            continue;
        spent += SAMPLE;
        if (spent % DELAY == 0)
            hpf_group_notify(&notes, NOTE_DELAYED);
        state = WRITING;
    }
    return unused;
}

void hpf_lag_start(void) {
    if (hpf_process_count() == 1)
        return;
    notes = hpf_group_create(&hpf_world, false);
    if (hpf_process_rank() != 0)
        return;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t watcher;
    if (pthread_create(&watcher, NULL, watch, NULL) == 0 && pthread_detach(watcher) == 0)
        state = WORKING;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void hpf_lag_finish(void) {
    if (!notes.handle)
        return;
    while (hpf_group_take_note(&notes))
        continue;
    hpf_group_destroy(&notes);
}

bool hpf_lag_begin_write(void) {
    int expected = WORKING;
    return hpf_in_step() && !hpf_job.has_ended && atomic_compare_exchange_strong(&state, &expected, WRITING);
}

void hpf_lag_end_write(bool began) {
    for (int expected = WRITING; began && !atomic_compare_exchange_strong(&state, &expected, WORKING);
         expected = WRITING)
        sched_yield();
}

bool hpf_lag_await_zero(long milliseconds, void (*is_alive)(void)) {
    if (hpf_process_rank() == 0) {
        if (hpf_process_count() > 1)
            hpf_group_notify(&notes, NOTE_ARRIVED);
        return true;
    }
    for (long deadline = hpf_milliseconds() + milliseconds; hpf_milliseconds() < deadline;) {
        if (is_alive)
            is_alive();
        const int note = hpf_group_take_note(&notes);
        if (note == NOTE_ARRIVED)
            return true;
        if (note != NOTE_DELAYED)
            hpf_pause(1);
        else if (deadline < hpf_milliseconds() + LONGEST_LAG)
            deadline += 2L * DELAY; /* a busy machine stretches the samples */
    }
    return false;
}
