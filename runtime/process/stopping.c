/* Talking to hpfrun, and holding mpirun. */
#include "process/stopping.h"
#include "base/hooks.h"
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

static bool has_hpfrun;
static int channel = -1; /* to hpfrun, on process 0 */

static pid_t mpirun; /* 0 under another launcher */
static bool can_hold;
static atomic_bool is_held;
static timer_t limit;
static int lifeline[2];

/* Before the environment is shared or changed. */
__attribute__((constructor)) static void find_mpirun(void) {
    if (getenv("OMPI_COMM_WORLD_LOCAL_RANK"))
        mpirun = getppid();
}

void hpf_stopping_start(bool is_process_zero) {
    const char *descriptor = getenv("HPFRUN_CHANNEL");
    has_hpfrun = descriptor;
    if (descriptor && is_process_zero) {
        channel = (int)strtol(descriptor, NULL, 10);
        fcntl(channel, F_SETFD, FD_CLOEXEC);
    }
    unsetenv("HPFRUN_CHANNEL");
}

bool hpf_hpfrun_is_present(void) { return has_hpfrun; }

/* tool/hpfrun/launch.c reads these three numbers. */
void hpf_hpfrun_report(int number, bool is_wanted) {
    const int kept_errno = errno, report[] = {getpid(), number, is_wanted};
    if (channel >= 0)
        send(channel, report, sizeof report, MSG_NOSIGNAL);
    errno = kept_errno;
}

static void give_up(union sigval unused) {
    (void)unused;
    HPF_HOOK(rescue_output);
    hpf_mpirun_release();
}

void hpf_mpirun_prepare_hold(void) {
    struct sigevent expiry = {.sigev_notify = SIGEV_THREAD, .sigev_notify_function = give_up};
    if (mpirun && !can_hold)
        can_hold = pipe2(lifeline, O_CLOEXEC) == 0 && timer_create(CLOCK_MONOTONIC, &expiry, &limit) == 0;
}

bool hpf_mpirun_has_sent(const siginfo_t *info) {
    return can_hold && info->si_code == SI_USER && info->si_pid == mpirun;
}

/* However this process dies, one end of the pipe closes first, and the kernel signals the other's owner. */
static void release_at_death(void) {
    for (int end = 0; end < 2; end++) {
        fcntl(lifeline[end], F_SETOWN, mpirun);
        fcntl(lifeline[end], F_SETSIG, SIGCONT);
        fcntl(lifeline[end], F_SETFL, O_ASYNC);
    }
}

void hpf_mpirun_hold(long milliseconds) {
    if (atomic_exchange(&is_held, true))
        return;
    release_at_death();
    hpf_mpirun_prolong_hold(milliseconds);
    kill(mpirun, SIGSTOP);
}

void hpf_mpirun_prolong_hold(long milliseconds) {
    const struct itimerspec left = {.it_value = {milliseconds / 1000, milliseconds % 1000 * 1000000}};
    if (is_held)
        timer_settime(limit, 0, &left, NULL);
}

/* Other processes of this machine may hold it too. */
void hpf_mpirun_release(void) {
    if (is_held)
        kill(mpirun, SIGCONT);
}
