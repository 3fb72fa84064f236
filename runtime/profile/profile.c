/* The beginning and the end of a profile or a trace. */
#include "profile/profile.h"
#include "comm/comm.h"
#include "meter/rows.h"
#include "process/process.h"
#include <hpf/profile.h>
#include <unistd.h>

static bool prints;
static char *destination; /* of the trace */

/* The program may change its directory. */
static void choose_destination(const char *path) {
    HPF_AUTO char *folder = *path == '/' ? NULL : getcwd(NULL, 0);
    destination = hpf_buffer_print(&(hpf_buffer){0}, "%s%s%s", folder ? folder : "", folder ? "/" : "", path);
}

void hpf_profile_start(void) {
    const char *profile = getenv("HPF_PROFILE"), *trace = getenv("HPF_TRACE");
    prints = profile && *profile && strcmp(profile, "0") != 0;
    if (trace && *trace)
        choose_destination(trace);
    else if (!prints)
        return;
    /* The clocks of all processes start together. */
    hpf_barrier();
    hpf_meter_start(destination != NULL);
}

void hpf_profile_finish(void) {
    if (!hpf_profiling || !hpf_job_is_ours())
        return;
    HPF_KEEP_ERRNO;
    hpf_span_close(1);
    hpf_profiling = false;
    if (prints)
        hpf_table_print();
    if (destination)
        hpf_timeline_write(destination);
}
