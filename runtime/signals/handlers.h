/* The program's signal handlers, with processes on.
 *
 * A signal may reach any of the processes, at any moment, so its arrival is only noted. Now and then, at a
 * point that all of them pass, they compare their notes and run the handler together. It is then in step, and
 * may do whatever sequential code does. The points are the trips of loops that the rewriter has chosen (see
 * <hpf/outside.h>), the calls that happen once, and the calls that wait. */
#ifndef HPF_HANDLERS_H
#define HPF_HANDLERS_H

#include <signal.h>
#include <stdbool.h>

/* As sigaction and raise. In step they are collective, except for the signals of a crash. */
int hpf_handler_set(int number, const struct sigaction *action, struct sigaction *old);
int hpf_handler_raise(int number);

/* What stands for SIG_DFL from now on, as far as the program can tell. Returns the action. */
struct sigaction hpf_signal_stand_in(int number, void (*catcher)(int, siginfo_t *, void *));
bool hpf_signal_is_crash(int number);

/* Local. The signals that have arrived at this process and wait for their handlers; signal n is bit n - 1. */
unsigned long hpf_handlers_waiting(void);

/* Whether this thread is where the functions below may be called: in step, in a program that has handlers. */
bool hpf_handlers_may_run(void);

typedef struct {
    bool has_run;    /* any handler */
    bool interrupts; /* one without SA_RESTART */
    bool is_flagged;
} hpf_agreement;

/* Collective. Runs the handlers of the signals that any process has got, and tells whether any process has
 * set `flag`. Keeps errno. */
hpf_agreement hpf_handlers_run(bool flag);

/* Collective. The point at the end of a call that happens once. */
void hpf_signals_pass_call(bool has_arrived_at_zero);

/* Collective. Runs handlers until process 0 can read from its descriptor. Returns false, with EINTR, where a
 * handler would have interrupted the read. */
bool hpf_signals_await_input(int descriptor);

/* The program has started threads of its own, or joined them. In step. */
void hpf_note_own_threads(int more);
bool hpf_has_own_threads(void);

#endif
