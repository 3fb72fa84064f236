/* The functions that end the program. */
#include "io/once.h"
#include "library/extrinsic.h"
#include "startup/life.h"
#include <unistd.h>

/* Exit handlers may use mapped arrays, so they run only when all processes exit together. */
static void leave_if_alone(int status) {
    if (!hpf_in_step())
        hpf_job_exit_alone(status);
}

HPF_WRAPPER(void, exit, (int status)) {
    hpf_extrinsic_exit(status);
    leave_if_alone(status);
    exit(status);
}

HPF_WRAPPER(void, quick_exit, (int status)) {
    leave_if_alone(status);
    hpf_job.status = status;
    quick_exit(status);
}

HPF_WRAPPER(void, _exit, (int status)) {
    leave_if_alone(status);
    hpf_job_leave(status);
    _exit(status);
}

HPF_WRAPPER(void, _Exit, (int status)) { hpf_io__exit(status); }
