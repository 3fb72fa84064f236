/* System calls that the program makes by number. */
#include "comm/comm.h"
#include "io/once.h"
#include "process/process.h"
#include <hpf/outside.h>
#include <sched.h>
#include <stdarg.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

__typeof__(read) hpf_io_read;
__typeof__(write) hpf_io_write;
__typeof__(getcpu) hpf_io_getcpu;
__typeof__(getrandom) hpf_io_getrandom;
__typeof__(clock_gettime) hpf_io_clock_gettime;

/* Those that concern only the process that makes them, and that the C library has no function for. */
static bool is_private(long number) {
    static const long numbers[] = {
        SYS_futex,      SYS_membarrier,        SYS_mbind,       SYS_set_mempolicy,   SYS_get_mempolicy,
        SYS_move_pages, SYS_sched_setaffinity, SYS_sched_yield, SYS_perf_event_open,
#ifdef SYS_arch_prctl
        SYS_arch_prctl
#endif
    };
    for (size_t k = 0; k < sizeof numbers / sizeof *numbers; k++)
        if (numbers[k] == number)
            return true;
    return false;
}

/* Like the C library, this takes whatever is in the places of six arguments. */
HPF_WRAPPER(long, syscall, (long number, ...)) {
    union {
        long number;
        void *pointer;
    } a[6];
    va_list rest;
    va_start(rest, number);
    for (int k = 0; k < 6; k++)
        a[k].number = va_arg(rest, long);
    va_end(rest);
    switch (number) {
    case SYS_getpid:
    case SYS_getppid:
    case SYS_gettid:
        return (long)hpf_value_of_zero((unsigned long)syscall(number));
    case SYS_read:
        return hpf_io_read((int)a[0].number, a[1].pointer, (size_t)a[2].number);
    case SYS_write:
        return hpf_io_write((int)a[0].number, a[1].pointer, (size_t)a[2].number);
    case SYS_getcpu:
        return hpf_io_getcpu(a[0].pointer, a[1].pointer);
    case SYS_getrandom:
        return hpf_io_getrandom(a[0].pointer, (size_t)a[1].number, (unsigned)a[2].number);
    case SYS_clock_gettime:
        return hpf_io_clock_gettime((clockid_t)a[0].number, a[1].pointer);
    default:
        if (!is_private(number) && hpf_in_step() && hpf_process_count() > 1)
            hpf_fail(NULL, "every process would make system call %ld; use the C library's function for it",
                     number);
        return syscall(number, a[0].number, a[1].number, a[2].number, a[3].number, a[4].number, a[5].number);
    }
}
