/* The process's identity and environment. */
#include "process/process.h"
#include <limits.h>
#include <unistd.h>

hpf_job_state hpf_job;

bool hpf_job_is_ours(void) { return getpid() == hpf_job.id; }

hpf_environment hpf_environment_take(void) {
    hpf_environment all = {0};
    for (char **variable = environ; variable && *variable; variable++)
        hpf_buffer_append(&all, *variable, strlen(*variable) + 1);
    return all;
}

void hpf_environment_install(hpf_environment environment) {
    /* Kept for the life of the process, whatever setenv does to environ. */
    static char *volatile text, **volatile variables;
    text = environment.items;
    HPF_VECTOR(char *) list = {0};
    for (size_t at = 0; at < environment.count; at += strlen(text + at) + 1)
        HPF_PUSH(&list, text + at);
    HPF_PUSH(&list, NULL);
    environ = variables = list.items;
}

int hpf_environment_number(const char *name, const char *kind) {
    HPF_KEEP_ERRNO;
    const char *text = getenv(name);
    if (!text || !*text)
        return -1;
    char *end;
    const long value = strtol(text, &end, 10);
    if (*end || value < 0 || value > INT_MAX)
        hpf_fail(NULL, "%s must be %s from 0 to %d, not '%s'", name, kind, INT_MAX, text);
    return (int)value;
}

bool hpf_warnings_are_on(void) {
    const char *setting = getenv("HPF_WARNINGS");
    return !setting || strcmp(setting, "0") != 0;
}
