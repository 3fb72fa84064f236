/* Catching the signals that the program handles, and running its handlers on all processes. */
#include "signals/handlers.h"
#include "array/acquire.h"
#include "process/stopping.h"
#include <hpf/chain.h>
#include <hpf/outside.h>
#include <stdatomic.h>
#include <ucontext.h>

/* In milliseconds. */
enum {
    /* A launcher signals the processes one by one, so some get a signal after its handler has run. */
    ECHO = 1000,
    /* mpirun repeats a SIGTERM that a batch system has sent to it and to the processes alike. */
    LAUNCHERS_ECHO = 3000,
    /* How long mpirun is held: until the processes agree, which they cannot if one has died; and after that.
     */
    TIME_TO_AGREE = 5000,
    TIME_TO_FINISH = 60000
};

typedef struct {
    struct sigaction wanted;   /* by the program */
    struct sigaction fallback; /* does what SIG_DFL asks for; all zeros is SIG_DFL itself */
    siginfo_t info;
    atomic_long echo_until;
} entry;

int hpf_signals_are_caught;
static entry entries[NSIG];
static atomic_ulong waiting;
static atomic_long terminating_until;

static unsigned long bit_of(int number) { return 1UL << (number - 1); }

static bool is_handled(int number) {
    const sighandler_t handler = entries[number].wanted.sa_handler;
    return handler != SIG_DFL && handler != SIG_IGN;
}

struct sigaction hpf_signal_stand_in(int number, void (*catcher)(int, siginfo_t *, void *)) {
    return entries[number].fallback =
               (struct sigaction){.sa_sigaction = catcher, .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
}

static void take_default_action(int number) {
    sigaction(number, &entries[number].fallback, NULL);
    raise(number);
}

static void note(int number, const siginfo_t *info) {
    entries[number].info = *info;
    entries[number].info.si_signo = number;
    waiting |= bit_of(number);
}

/* mpirun sends SIGTERM for Ctrl-C too, and when a process has failed. Under hpfrun, which passes signals on
 * by itself, only the latter is left. */
static void on_launchers_request(const siginfo_t *info) {
    const int meant = is_handled(SIGTERM) ? SIGTERM : SIGINT;
    if (hpf_milliseconds() < terminating_until || waiting & bit_of(SIGTERM)) {
        hpf_mpirun_hold(TIME_TO_FINISH);
    } else if (is_handled(meant) && !hpf_hpfrun_is_present()) {
        hpf_mpirun_hold(TIME_TO_AGREE);
        note(meant, info);
    } else {
        take_default_action(SIGTERM);
    }
}

static void catch_signal(int number, siginfo_t *info, void *context) {
    (void)context;
    HPF_KEEP_ERRNO;
    if (number == SIGTERM && hpf_mpirun_has_sent(info))
        on_launchers_request(info);
    else if (hpf_milliseconds() >= atomic_exchange(&entries[number].echo_until, 0))
        (is_handled(number) ? note(number, info) : take_default_action(number));
}

static bool is_caught(int number) {
    struct sigaction present;
    return sigaction(number, NULL, &present) == 0 && present.sa_sigaction == catch_signal;
}

/* The action as the program knows it. */
static int get_action(int number, struct sigaction *action) {
    if (sigaction(number, NULL, action) != 0)
        return -1;
    if (action->sa_sigaction == catch_signal)
        *action = entries[number].wanted;
    else if (action->sa_sigaction && action->sa_sigaction == entries[number].fallback.sa_sigaction)
        *action = (struct sigaction){.sa_handler = SIG_DFL};
    return 0;
}

/* The catcher stays when the program goes back to SIG_DFL, since an echo may still come. */
static int start_catching(int number, int flags) {
    struct sigaction action = {.sa_sigaction = catch_signal,
                               .sa_flags = SA_SIGINFO | SA_RESTART | (flags & (SA_NOCLDSTOP | SA_NOCLDWAIT))};
    sigemptyset(&action.sa_mask);
    return sigaction(number, &action, NULL);
}

static int set_action(int number, const struct sigaction *action) {
    entries[number].wanted = *action;
    hpf_hpfrun_report(number, action->sa_handler != SIG_DFL);
    if (action->sa_handler == SIG_IGN) {
        waiting &= ~bit_of(number);
        return sigaction(number, action, NULL);
    }
    if (action->sa_handler == SIG_DFL)
        return is_caught(number) ? 0 : sigaction(number, &entries[number].fallback, NULL);
    hpf_signals_are_caught = true;
    if (number == SIGTERM || number == SIGINT)
        hpf_mpirun_prepare_hold();
    struct sigaction termination;
    if (number == SIGINT && get_action(SIGTERM, &termination) == 0 && termination.sa_handler == SIG_DFL)
        start_catching(SIGTERM, 0);
    return start_catching(number, action->sa_flags);
}

/* The handler of a crash cannot wait. */
static bool can_wait(int number) {
    return number > 0 && number < NSIG && number != SIGKILL && number != SIGSTOP && number != SIGTRAP &&
           number != SIGSYS && !hpf_signal_is_crash(number);
}

static bool is_in_step(void) { return hpf_thread_state() == HPF_IN_STEP && !hpf_job.has_ended; }

int hpf_handler_set(int number, const struct sigaction *action, struct sigaction *old) {
    struct sigaction before;
    if (!can_wait(number) || !is_in_step()) {
        const int status = sigaction(number, action, &before);
        if (status == 0 && old)
            *old = before.sa_sigaction == catch_signal ? entries[number].wanted : before;
        return status;
    }
    if (get_action(number, &before) != 0 || (action && set_action(number, action) != 0))
        return -1;
    if (action)
        hpf_barrier(); /* whoever learns from process 0 that the program is ready may signal any process */
    if (old)
        *old = before;
    return 0;
}

int hpf_handler_raise(int number) {
    if (!can_wait(number))
        return raise(number);
    entries[number].echo_until = 0;
    const bool has_handler = is_handled(number) && is_caught(number);
    /* The signal may end the job, and process 0 may still be writing. */
    if (!has_handler && is_in_step())
        hpf_barrier();
    const int status = raise(number);
    if (has_handler && hpf_handlers_may_run())
        hpf_handlers_run(false);
    return status;
}

unsigned long hpf_handlers_waiting(void) { return waiting; }

bool hpf_handlers_may_run(void) { return hpf_signals_are_caught && is_in_step(); }

/* Any thread may have caught a signal that the main thread blocks. */
static unsigned long deliverable(void) {
    unsigned long numbers = waiting;
    sigset_t blocked;
    if (numbers && pthread_sigmask(SIG_BLOCK, NULL, &blocked) == 0)
        for (int number = 1; number < NSIG; number++)
            if (sigismember(&blocked, number) == 1)
                numbers &= ~bit_of(number);
    return numbers;
}

/* Collective. Takes the signal from all processes, and returns what the first that has got it knows. */
static siginfo_t accept_signal(int number) {
    entry *e = &entries[number];
    e->echo_until = hpf_milliseconds() + ECHO;
    const bool has_arrived = atomic_fetch_and(&waiting, ~bit_of(number)) & bit_of(number);
    if (has_arrived)
        e->echo_until = 0;
    if (number == SIGTERM || (number == SIGINT && !hpf_hpfrun_is_present())) {
        terminating_until = hpf_milliseconds() + LAUNCHERS_ECHO;
        hpf_mpirun_prolong_hold(TIME_TO_FINISH);
    }
    siginfo_t info = e->info;
    hpf_broadcast(&info, sizeof info,
                  hpf_all_min(has_arrived ? hpf_process_rank() : hpf_process_count() - 1));
    return info;
}

/* As the kernel would call it, but with an empty context. */
static void call_handler(int number, siginfo_t *info) {
    struct sigaction action = entries[number].wanted;
    if (action.sa_flags & SA_RESETHAND)
        set_action(number, &(struct sigaction){.sa_handler = SIG_DFL});
    if (!(action.sa_flags & SA_NODEFER))
        sigaddset(&action.sa_mask, number);
    ucontext_t context = {0};
    pthread_sigmask(SIG_BLOCK, &action.sa_mask, &context.uc_sigmask);
    if (action.sa_flags & SA_SIGINFO)
        action.sa_sigaction(number, info, &context);
    else
        action.sa_handler(number);
    pthread_sigmask(SIG_SETMASK, &context.uc_sigmask, NULL);
}

hpf_agreement hpf_handlers_run(bool flag) {
    HPF_KEEP_ERRNO;
    hpf_agreement result = {0};
    /* One at a time, since a handler may pass points itself. */
    for (;;) {
        unsigned long words[] = {deliverable(), flag};
        hpf_all_or(words, sizeof words);
        result.is_flagged = words[1];
        if (!words[0])
            break;
        const int number = __builtin_ctzl(words[0]) + 1;
        siginfo_t info = accept_signal(number);
        hpf_acquire_memory(HPF_ELEMENTS);
        if (is_handled(number)) {
            result.has_run = true;
            result.interrupts |= !(entries[number].wanted.sa_flags & SA_RESTART);
            call_handler(number, &info);
        } else if (entries[number].wanted.sa_handler == SIG_DFL) {
            take_default_action(number);
        }
        if (words[0] == bit_of(number))
            break;
    }
    return result;
}

bool hpf_signal_is_crash(int number) {
    return number == SIGABRT || number == SIGSEGV || number == SIGBUS || number == SIGFPE || number == SIGILL;
}
