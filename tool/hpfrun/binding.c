/* Dividing a machine's CPUs among the processes that run on it. */
#include "binding.h"

#include "command/command.h"

#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The most that Linux can be configured for. */
enum { MAX_CPUS = 8192 };
typedef cpu_set_t cpu_mask[MAX_CPUS / CPU_SETSIZE];

/* The first number in one of a CPU's topology files. */
static int read_topology(int cpu, const char *name, int otherwise) {
    FILE *file = fopen(hpf_text_format("/sys/devices/system/cpu/cpu%d/topology/%s", cpu, name), "r");
    if (!file)
        return otherwise;
    char text[16];
    const int value = fgets(text, sizeof text, file) ? (int)strtol(text, NULL, 10) : otherwise;
    fclose(file);
    return value;
}

static int compare_cpus(const void *first, const void *second) {
    const struct hpf_cpu *a = first, *b = second;
    if (a->socket != b->socket)
        return a->socket - b->socket;
    return a->core != b->core ? a->core - b->core : a->number - b->number;
}

hpf_machine hpf_machine_read(void) {
    cpu_mask allowed;
    if (sched_getaffinity(0, sizeof allowed, allowed) != 0)
        hpf_command_fail("cannot tell which CPUs may be used: %s", strerror(errno));
    hpf_machine machine = {
        .cpus = hpf_command_resize(NULL, CPU_COUNT_S(sizeof allowed, allowed), sizeof *machine.cpus)};
    for (int cpu = 0; cpu < MAX_CPUS; cpu++)
        if (CPU_ISSET_S(cpu, sizeof allowed, allowed))
            machine.cpus[machine.cpu_count++] =
                (struct hpf_cpu){cpu, read_topology(cpu, "physical_package_id", 0),
                                 read_topology(cpu, "thread_siblings_list", cpu)};
    qsort(machine.cpus, machine.cpu_count, sizeof *machine.cpus, compare_cpus);
    machine.is_narrowed = sched_getaffinity(getppid(), sizeof allowed, allowed) == 0 &&
                          CPU_COUNT_S(sizeof allowed, allowed) > machine.cpu_count;

    /* Until here, a core has gone by the number of its first CPU. */
    for (int k = 0, previous = -1; k < machine.cpu_count; k++) {
        machine.core_count += machine.cpus[k].core != previous;
        previous = machine.cpus[k].core;
        machine.cpus[k].core = machine.core_count - 1;
    }
    return machine;
}

bool hpf_machine_bind(const hpf_machine *machine, int rank, int count, int threads) {
    const bool whole_cores = count * threads <= machine->core_count;
    const int units = whole_cores ? machine->core_count : machine->cpu_count;
    const int begin = rank * units / count, end = (rank + 1) * units / count;
    cpu_mask share;
    CPU_ZERO_S(sizeof share, share);
    for (int k = 0; k < machine->cpu_count; k++) {
        const int unit = whole_cores ? machine->cpus[k].core : k;
        if (begin <= unit && unit < end)
            CPU_SET_S(machine->cpus[k].number, sizeof share, share);
    }
    if (sched_setaffinity(0, sizeof share, share) != 0)
        hpf_command_say("warning", "cannot bind to CPUs: %s", strerror(errno));
    return whole_cores;
}
