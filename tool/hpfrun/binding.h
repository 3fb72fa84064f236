/* Dividing a machine's CPUs among the processes that run on it. */
#ifndef HPF_BINDING_H
#define HPF_BINDING_H

#include <stdbool.h>

/* The CPUs (hardware threads) that this process may use, ordered so that those of a core, and the cores of
 * a socket, are adjacent. */
typedef struct {
    struct hpf_cpu {
        int number, socket, core; /* cores are counted from 0, through all sockets */
    } *cpus;
    int cpu_count, core_count;
    bool is_narrowed; /* the parent process may use more */
} hpf_machine;

hpf_machine hpf_machine_read(void);

/* Binds this process, number `rank` of `count` on the machine, to an equal share of it, which has a CPU
 * for each of its threads. Shares consist of whole cores if there are enough: the result says so. */
bool hpf_machine_bind(const hpf_machine *machine, int rank, int count, int threads);

#endif
