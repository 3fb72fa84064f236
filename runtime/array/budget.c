/* How much memory the plain copies of one process may take. */
#include "array/copy.h"
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

enum { MIB_BITS = 20 };

/* The start of a small file, as a string that is empty if there is no such file. */
static char *read_start(const char *path, char *text, size_t size) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const ssize_t length = file < 0 ? 0 : read(file, text, size - 1);
    text[length < 0 ? 0 : length] = '\0';
    if (file >= 0)
        close(file);
    return text;
}

/* A batch system or a container gives a job less than the machine has, through a control group around it. */
static hpf_index node_memory(void) {
    hpf_index memory = (hpf_index)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    char groups[PATH_MAX], path[PATH_MAX + 64], limit[32];
    char *group = strstr(read_start("/proc/self/cgroup", groups, sizeof groups), "0::/");
    for (char *end = group ? strchrnul(group, '\n') : NULL; end; end = strrchr(group, '/')) {
        *end = '\0';
        snprintf(path, sizeof path, "/sys/fs/cgroup%s/memory.max", group + strlen("0::"));
        const hpf_index most = strtol(read_start(path, limit, sizeof limit), NULL, 10);
        memory = most > 0 ? hpf_min(memory, most) : memory;
    }
    return memory;
}

hpf_index hpf_copy_own_budget(void) {
    const hpf_index limit = hpf_environment_number("HPF_COPY_LIMIT", "a number of MiB");
    return (limit >= 0 ? limit : hpf_min(node_memory() / hpf_node_process_count() / 2 >> MIB_BITS, INT_MAX))
           << MIB_BITS;
}

hpf_index hpf_copy_budget(void) {
    static hpf_index budget = -1;
    if (budget < 0) {
        HPF_KEEP_ERRNO;
        budget = (hpf_index)hpf_all_min((int)(hpf_copy_own_budget() >> MIB_BITS)) << MIB_BITS;
    }
    return budget;
}
