/* The shell does what hpf_launcher_leave would, since the program's own threads may be reading the
 * environment. */
#include "io/command.h"
#include "process/launcher.h"
#include "process/process.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *outside_job(const char *command) {
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        hpf_fail_alone(NULL, "out of memory: cannot run a command");
    for (char **variable = environ; variable && *variable; variable++) {
        const size_t length = strspn(*variable, letters);
        if ((*variable)[length] == '=' && hpf_launcher_owns(*variable))
            fprintf(out, "unset %.*s; ", (int)length, *variable);
    }
    if (getenv("SLURM_JOB_ID"))
        fputs("export SLURM_OVERLAP=1; ", out);
    fputs(command, out);
    if (fclose(out) != 0)
        hpf_fail_alone(NULL, "out of memory: cannot run a command");
    return text;
}

/* NOLINTBEGIN(cert-env33-c): the program asks for it */
int hpf_command_run(const char *command) {
    char *text = command ? outside_job(command) : NULL;
    const int status = system(text);
    free(text);
    return status;
}

FILE *hpf_command_open(const char *command, const char *mode) {
    char *text = outside_job(command);
    FILE *pipe = popen(text, mode);
    free(text);
    return pipe;
}
/* NOLINTEND(cert-env33-c) */
