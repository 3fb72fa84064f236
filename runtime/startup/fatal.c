/* Signals that end a job, with processes on: crashes, abort, and the requests to stop. */
#include "io/io.h"
#include "process/stopping.h"
#include "signals/handlers.h"
#include "startup/life.h"
#include <hpf/access.h>
#include <signal.h>

/* A process that has no handler ignores this signal, so it can do no harm. */
enum { RESCUE_SIGNAL = SIGURG, RESCUE_VALUE = 0x485046 };

/* What was installed before: a sanitizer's handlers, or MPI's, which print a backtrace. */
static struct sigaction previous[NSIG];

static void on_crash(int number, siginfo_t *info, void *context) {
    (void)context;
    const bool is_fault = info->si_code > 0;
    if (is_fault && (number == SIGSEGV || number == SIGBUS) && HPF_IN_ARENA(info->si_addr))
        hpf_stray_fail(info->si_addr, __builtin_return_address(0));
    hpf_job_prepare_crash();
    /* A fault happens again when this handler returns, and then shows its true origin. */
    if (is_fault)
        sigaction(number, &previous[number], NULL);
    else {
        signal(number, SIG_DFL);
        raise(number);
    }
}

static void on_termination(int number, siginfo_t *info, void *context) {
    (void)info, (void)context;
    hpf_job_prepare_termination();
    signal(number, SIG_DFL);
    raise(number);
}

static void on_rescue(int number, siginfo_t *info, void *context) {
    (void)number, (void)context;
    if (info->si_code == SI_QUEUE ? info->si_value.sival_int == RESCUE_VALUE
                                  : info->si_code == SI_USER && hpf_slurm_is_launcher())
        hpf_files_rescue();
}

void hpf_signal_rescue(int process_id) {
    sigqueue(process_id, RESCUE_SIGNAL, (union sigval){.sival_int = RESCUE_VALUE});
}

/* Lets the handlers run when the main thread has overflowed its stack. */
static void provide_stack(void) {
    static char memory[1 << 18];
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && present.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = sizeof memory}, NULL);
}

void hpf_signals_start(void) {
    provide_stack();
    for (int number = 1; number < NSIG; number++) {
        const struct sigaction action = hpf_signal_stand_in(number, hpf_signal_is_crash(number) ? on_crash
                                                                    : number == SIGTERM       ? on_termination
                                                                    : number == RESCUE_SIGNAL ? on_rescue
                                                                                              : NULL);
        if (action.sa_sigaction && sigaction(number, NULL, &previous[number]) == 0 &&
            previous[number].sa_handler != SIG_IGN)
            sigaction(number, &action, NULL);
    }
}
