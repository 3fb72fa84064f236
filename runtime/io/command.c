/* The shell does what hpf_launcher_leave would, since the program's own threads may be reading the
 * environment. */
#include "io/io.h"
#include "process/launcher.h"
#include <unistd.h>

static char *outside_job(const char *command) {
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
    hpf_buffer text = {0};
    for (char **variable = environ; variable && *variable; variable++) {
        const size_t length = strspn(*variable, letters);
        if ((*variable)[length] == '=' && hpf_launcher_owns(*variable))
            hpf_buffer_print(&text, "unset %.*s; ", (int)length, *variable);
    }
    if (getenv("SLURM_JOB_ID"))
        hpf_buffer_print(&text, "export SLURM_OVERLAP=1; ");
    return hpf_buffer_print(&text, "%s", command);
}

/* NOLINTBEGIN(cert-env33-c): the program asks for it */
int hpf_command_run(const char *command) {
    HPF_AUTO char *text = command ? outside_job(command) : NULL;
    return system(text);
}

FILE *hpf_command_open(const char *command, const char *mode) {
    HPF_AUTO char *text = outside_job(command);
    return popen(text, mode);
}
/* NOLINTEND(cert-env33-c) */
