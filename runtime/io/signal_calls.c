/* The functions that handle, send and wait for signals; see signals/handlers.h. */
#include "comm/comm.h"
#include "io/once.h"
#include "process/parallel.h"
#include "process/process.h"
#include "signals/handlers.h"
#include <math.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/time.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

HPF_WRAPPER(int, sigaction, (int number, const struct sigaction *action, struct sigaction *old)) {
    return hpf_handler_set(number, action, old);
}

static sighandler_t set_handler(int number, sighandler_t handler, int flags) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags}, old;
    sigemptyset(&action.sa_mask);
    return hpf_handler_set(number, &action, &old) == 0 ? old.sa_handler : SIG_ERR;
}

HPF_WRAPPER(sighandler_t, signal, (int number, sighandler_t handler)) {
    return set_handler(number, handler, SA_RESTART);
}

HPF_WRAPPER(sighandler_t, sysv_signal, (int number, sighandler_t handler)) {
    return set_handler(number, handler, (int)(SA_RESETHAND | SA_NODEFER));
}

HPF_WRAPPER(int, raise, (int number)) { return hpf_handler_raise(number); }

HPF_WRAP_ALIAS(bsd_signal, signal)
HPF_WRAP_ALIAS(ssignal, signal)
HPF_WRAP_ALIAS(gsignal, raise)

/* A signal that the program blocks and sends to itself must wait at its thread. One of MPI's would take it,
 * and might note it only after the program has unblocked it. */
static bool must_wait_here(pid_t id, int number) {
    sigset_t blocked;
    return HPF_PROCESSES && id == getpid() && !hpf_has_own_threads() &&
           pthread_sigmask(SIG_BLOCK, NULL, &blocked) == 0 && number > 0 && number < NSIG &&
           sigismember(&blocked, number) == 1;
}

HPF_WRAPPER(int, kill, (pid_t id, int number)) {
    return HPF_ONCE_VALUE("'kill'", must_wait_here(id, number) ? raise(number) : kill(id, number));
}

HPF_WRAPPER(int, sigqueue, (pid_t id, int number, const union sigval value)) {
    return HPF_ONCE_VALUE("'sigqueue'", must_wait_here(id, number)
                                            ? -(pthread_sigqueue(pthread_self(), number, value) != 0)
                                            : sigqueue(id, number, value));
}

/* Process 0 has the identity that getpid gives, and the timers. */
/* clang-format off */
HPF_WRAP(int, killpg, (pid_t group, int number), (group, number))
HPF_WRAP(unsigned, alarm, (unsigned seconds), (seconds))
HPF_WRAP(useconds_t, ualarm, (useconds_t first, useconds_t interval), (first, interval))
HPF_WRAP_STORING(int, getitimer, (__itimer_which_t which, struct itimerval *now), (which, now), now, sizeof *now)
HPF_WRAP_STORING(int, setitimer, (__itimer_which_t which, const struct itimerval *next, struct itimerval *old),
                 (which, next, old), old, sizeof *old)
/* clang-format on */

/* With threads alone, handlers run when the signal comes, and on any thread that does not block it. So the
 * threads of parallel loops leave to the main thread all that it has ever blocked, unless they cause it. */
static void block_in_other_threads(const sigset_t *set) {
#if HPF_THREADS && !HPF_PROCESSES
    static sigset_t blocked;
    bool is_new = false;
    for (int number = 1; number < NSIG; number++)
        if (sigismember(set, number) == 1 && sigismember(&blocked, number) == 0 &&
            !hpf_signal_is_crash(number) && number != SIGPIPE && number != SIGXFSZ)
            is_new |= sigaddset(&blocked, number) == 0;
    if (!is_new)
        return;
#pragma omp parallel num_threads(hpf_thread_count())
    if (hpf_omp_thread() > 0)
        pthread_sigmask(SIG_BLOCK, &blocked, NULL);
#else
    (void)set;
#endif
}

HPF_WRAPPER(int, pthread_sigmask, (int how, const sigset_t *set, sigset_t *old)) {
    if (set && how != SIG_UNBLOCK && hpf_in_step())
        block_in_other_threads(set);
    const int error = pthread_sigmask(how, set, old);
    if (set && how != SIG_BLOCK && hpf_handlers_may_run())
        hpf_handlers_run(false);
    return error;
}

/* From the convention of POSIX threads to that of system calls. */
static int status_of(int error) {
    errno = error ? error : errno;
    return error ? -1 : 0;
}

HPF_WRAPPER(int, sigprocmask, (int how, const sigset_t *set, sigset_t *old)) {
    return status_of(hpf_io_pthread_sigmask(how, set, old));
}

HPF_WRAPPER(int, sigpending, (sigset_t * set)) {
    sigemptyset(set);
    const int status = sigpending(set);
    const unsigned long waiting = hpf_handlers_waiting();
    for (int number = 1; number < NSIG; number++)
        if (waiting >> (number - 1) & 1)
            sigaddset(set, number);
    if (hpf_in_step())
        hpf_all_or(set, sizeof *set);
    return status;
}

enum { SLICE = 20000000, BILLION = 1000000000 }; /* nanoseconds */

static double seconds_of(struct timespec time) {
    return (double)time.tv_sec + (double)time.tv_nsec / BILLION;
}

static struct timespec timespec_of(double seconds) {
    const time_t whole = (time_t)seconds;
    return (struct timespec){whole, (long)((seconds - (double)whole) * BILLION)};
}

/* Collective. Sleeps for so long by process 0's clock, or until a handler has run. Returns the time left. */
static double sleep_together(double seconds) {
    HPF_KEEP_ERRNO;
    const double end = hpf_seconds_on(CLOCK_MONOTONIC) + seconds;
    double left = seconds;
    hpf_agreement agreed = hpf_handlers_run(false);
    while (!agreed.has_run && !agreed.is_flagged) {
        if (left > 0)
            nanosleep(&(struct timespec){0, left * BILLION < SLICE ? (long)(left * BILLION) + 1 : SLICE},
                      NULL);
        left = end - hpf_seconds_on(CLOCK_MONOTONIC);
        agreed = hpf_handlers_run(hpf_process_rank() == 0 && left <= 0);
    }
    hpf_broadcast(&left, sizeof left, 0);
    return left > 0 ? left : 0;
}

/* A program with threads may sleep between looks at them, and that more often on one process than on another.
 */
static bool sleeps_together(const struct timespec *time) {
    return hpf_handlers_may_run() && !hpf_has_own_threads() && time && time->tv_sec >= 0 &&
           time->tv_nsec >= 0 && time->tv_nsec < BILLION;
}

HPF_WRAPPER(int, clock_nanosleep,
            (clockid_t clock, int flags, const struct timespec *time, struct timespec *rest)) {
    if (!sleeps_together(time))
        return clock_nanosleep(clock, flags, time, rest);
    const double left =
        sleep_together(seconds_of(*time) - (flags & TIMER_ABSTIME ? hpf_seconds_on(clock) : 0));
    if (left > 0 && rest && !(flags & TIMER_ABSTIME))
        *rest = timespec_of(left);
    return left > 0 ? EINTR : 0;
}

HPF_WRAPPER(int, nanosleep, (const struct timespec *time, struct timespec *rest)) {
    return status_of(hpf_io_clock_nanosleep(CLOCK_REALTIME, 0, time, rest));
}

HPF_WRAPPER(int, thrd_sleep, (const struct timespec *time, struct timespec *rest)) {
    const int error = hpf_io_clock_nanosleep(CLOCK_REALTIME, 0, time, rest);
    return error == 0 ? 0 : error == EINTR ? -1 : -2;
}

HPF_WRAPPER(int, usleep, (useconds_t time)) {
    return hpf_io_nanosleep(&(struct timespec){time / 1000000, time % 1000000 * 1000L}, NULL);
}

HPF_WRAPPER(unsigned, sleep, (unsigned seconds)) {
    struct timespec time = {seconds, 0};
    return hpf_io_nanosleep(&time, &time) == 0 ? 0 : (unsigned)time.tv_sec;
}

HPF_WRAPPER(int, pause, (void)) {
    if (!hpf_handlers_may_run())
        return pause();
    sleep_together(INFINITY);
    return status_of(EINTR);
}

HPF_WRAPPER(int, sigsuspend, (const sigset_t *mask)) {
    if (!hpf_handlers_may_run())
        return sigsuspend(mask);
    sigset_t before;
    pthread_sigmask(SIG_SETMASK, mask, &before);
    sleep_together(INFINITY);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return status_of(EINTR);
}

static void note_threads(int more) {
    if (hpf_in_step())
        hpf_note_own_threads(more);
}

HPF_WRAPPER(int, pthread_create,
            (pthread_t * thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument)) {
    note_threads(1);
    return pthread_create(thread, attributes, run, argument);
}

HPF_WRAPPER(int, thrd_create, (thrd_t * thread, thrd_start_t run, void *argument)) {
    note_threads(1);
    return thrd_create(thread, run, argument);
}

/* The thread may be waiting for a flag that a handler sets. */
static int join(pthread_t thread, void **result) {
    if (!hpf_handlers_may_run())
        return pthread_join(thread, result);
    int error = ETIMEDOUT;
    do {
        const struct timespec end = timespec_of(hpf_seconds_on(CLOCK_REALTIME) + (double)SLICE / BILLION);
        if (error == ETIMEDOUT)
            error = pthread_timedjoin_np(thread, result, &end);
    } while (hpf_handlers_run(error == ETIMEDOUT).is_flagged);
    return error;
}

HPF_WRAPPER(int, pthread_join, (pthread_t thread, void **result)) {
    const int error = join(thread, result);
    note_threads(error ? 0 : -1);
    return error;
}

HPF_WRAPPER(int, pthread_kill, (pthread_t thread, int number)) {
    if (number == 0 || !pthread_equal(thread, pthread_self()))
        return pthread_kill(thread, number);
    return hpf_handler_raise(number) == 0 ? 0 : errno;
}

/* Without other threads, only a handler can post. */
HPF_WRAPPER(int, sem_wait, (sem_t * semaphore)) {
    if (!hpf_handlers_may_run() || hpf_has_own_threads())
        return sem_wait(semaphore);
    HPF_KEEP_ERRNO;
    while (sem_trywait(semaphore) != 0)
        sleep_together(INFINITY);
    return 0;
}
