/* One environment for all processes. Since it is the real one, getenv, setenv, environ and the libraries that
 * read TZ or LANG need no wrappers, and work in any thread. */
#include "io/io.h"
#include "io/once.h"
#include "process/process.h"
#include <string.h>
#include <unistd.h>

hpf_environment hpf_environment_take(void) {
    size_t size = 0;
    for (char **variable = environ; variable && *variable; variable++)
        size += strlen(*variable) + 1;
    char *text = hpf_new(size, 1), *end = text;
    for (char **variable = environ; variable && *variable; variable++)
        end = stpcpy(end, *variable) + 1;
    return (hpf_environment){text, size};
}

void hpf_environment_share(hpf_environment environment) {
    /* Kept for the life of the process, whatever setenv does to environ. */
    static char *volatile text, **volatile variables;
    hpf_once_share(&environment.size, sizeof environment.size);
    text = hpf_resize(environment.text, environment.size, 1);
    hpf_once_share(text, environment.size);

    size_t count = 0;
    for (size_t at = 0; at < environment.size; at++)
        count += text[at] == '\0';
    variables = hpf_new(count + 1, sizeof(char *));
    for (size_t k = 0, at = 0; k < count; k++, at += strlen(text + at) + 1)
        variables[k] = text + at;
    environ = variables;
}
