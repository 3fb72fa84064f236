/* Running commands, and ending the program. */
#include "io/command.h"
#include "io/once.h"
#include "library/extrinsic.h"
#include "process/life.h"
#include <stdlib.h>
#include <unistd.h>

HPF_WRAPPER(int, system, (const char *command)) {
    return HPF_ONCE_IF(hpf_once_begin_change("'system'"), NULL, 0, hpf_command_run(command));
}

/* Exit handlers may use mapped arrays, so they run only when all processes exit together. */
static void leave_if_alone(int status) {
    if (hpf_thread_state() != HPF_IN_STEP)
        hpf_job_exit_alone(status);
}

HPF_WRAPPER(void, exit, (int status)) {
    hpf_extrinsic_exit(status);
    leave_if_alone(status);
    exit(status);
}

HPF_WRAPPER(void, quick_exit, (int status)) {
    leave_if_alone(status);
    hpf_job_note_status(status);
    quick_exit(status);
}

HPF_WRAPPER(void, _exit, (int status)) {
    leave_if_alone(status);
    hpf_job_leave(status);
    _exit(status);
}

HPF_WRAPPER(void, _Exit, (int status)) { hpf_io__exit(status); }
