/* Clocks, and other questions whose answers differ between processes. In step, all get process 0's answer; a
 * thread that is alone gets its own. */
#include "comm/comm.h"
#include "io/io.h"
#include "io/once.h"
#include <hpf/outside.h>
#include <malloc.h>
#include <sched.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <sys/time.h>
#include <sys/timeb.h>
#include <sys/times.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>
#ifdef __x86_64__
#include <x86intrin.h>
#endif

/* Present if the program uses OpenMP. */
extern int omp_get_num_procs(void) __attribute__((weak)), omp_get_max_threads(void) __attribute__((weak));

/* A clock is read when the slowest process has arrived, so that a timing covers everyone's work. */
static void wait_for_all(void) {
    if (hpf_in_step())
        hpf_barrier();
}

#define ASK(name, out, out_size, call)                                                                       \
    (hpf_in_step() ? HPF_ONCE_STORING("'" #name "'", out, out_size, call) : (call))
#define QUESTION(type, name, parameters, arguments, out, out_size)                                           \
    HPF_WRAPPER(type, name, parameters) { return ASK(name, out, out_size, name arguments); }
#define CLOCK(type, name, parameters, arguments, out, out_size)                                              \
    HPF_WRAPPER(type, name, parameters) { return wait_for_all(), ASK(name, out, out_size, name arguments); }

/* clang-format off */
CLOCK(time_t, time, (time_t *now), (now), now, sizeof *now)
CLOCK(clock_t, clock, (void), (), NULL, 0)
CLOCK(int, clock_gettime, (clockid_t which, struct timespec *now), (which, now), now, sizeof *now)
CLOCK(int, gettimeofday, (struct timeval *now, void *zone), (now, zone), now, sizeof *now)
CLOCK(int, timespec_get, (struct timespec *now, int base), (now, base), now, sizeof *now)
CLOCK(clock_t, times, (struct tms *used), (used), used, sizeof *used)
CLOCK(int, getrusage, (__rusage_who_t who, struct rusage *used), (who, used), used, sizeof *used)

QUESTION(pid_t, getpid, (void), (), NULL, 0)
QUESTION(pid_t, getppid, (void), (), NULL, 0)
QUESTION(int, gethostname, (char *name, size_t size), (name, size), name, size)
QUESTION(int, uname, (struct utsname *names), (names), names, sizeof *names)
QUESTION(ssize_t, getrandom, (void *data, size_t size, unsigned flags), (data, size, flags), data, size)
QUESTION(int, getentropy, (void *data, size_t size), (data, size), data, size)
QUESTION(long, sysconf, (int name), (name), NULL, 0)
QUESTION(int, sysinfo, (struct sysinfo *facts), (facts), facts, sizeof *facts)
QUESTION(int, getrlimit, (__rlimit_resource_t what, struct rlimit *limit), (what, limit), limit, sizeof *limit)
QUESTION(int, getloadavg, (double loads[], int count), (loads, count), loads, count > 0 ? count * sizeof *loads : 0)
QUESTION(int, get_nprocs, (void), (), NULL, 0)
QUESTION(int, get_nprocs_conf, (void), (), NULL, 0)
QUESTION(int, sched_getcpu, (void), (), NULL, 0)
QUESTION(int, sched_getaffinity, (pid_t id, size_t size, cpu_set_t *cores), (id, size, cores), cores, size)

QUESTION(pid_t, gettid, (void), (), NULL, 0)
QUESTION(pid_t, getpgrp, (void), (), NULL, 0)
QUESTION(pid_t, getpgid, (pid_t id), (id), NULL, 0)
QUESTION(pid_t, getsid, (pid_t id), (id), NULL, 0)
QUESTION(pid_t, tcgetpgrp, (int descriptor), (descriptor), NULL, 0)
QUESTION(long, gethostid, (void), (), NULL, 0)
QUESTION(int, getdomainname, (char *name, size_t size), (name, size), name, size)
QUESTION(int, getlogin_r, (char *name, size_t size), (name, size), name, size)
QUESTION(int, getpriority, (__priority_which_t which, id_t who), (which, who), NULL, 0)
QUESTION(int, getdtablesize, (void), (), NULL, 0)
QUESTION(long, get_phys_pages, (void), (), NULL, 0)
QUESTION(long, get_avphys_pages, (void), (), NULL, 0)
QUESTION(int, clock_getres, (clockid_t which, struct timespec *step), (which, step), step, sizeof *step)
HPF_WRAP_ALIAS(getrlimit64, getrlimit)

#if __GLIBC_PREREQ(2, 36)
QUESTION(uint32_t, arc4random, (void), (), NULL, 0)
QUESTION(uint32_t, arc4random_uniform, (uint32_t bound), (bound), NULL, 0)
HPF_WRAPPER(void, arc4random_buf, (void *data, size_t size)) {
    (void)ASK(arc4random_buf, data, size, (arc4random_buf(data, size), 0));
}
#endif
/* clang-format on */

unsigned long hpf_value_of_zero(unsigned long value) { return ASK(asm, NULL, 0, value); }

HPF_WRAPPER(int, getcpu, (unsigned *cpu, unsigned *node)) {
    const int status = ASK(getcpu, cpu, sizeof *cpu, getcpu(cpu, node));
    if (node)
        *node = (unsigned)hpf_value_of_zero(*node);
    return status;
}

HPF_WRAPPER(char *, getlogin, (void)) {
    static char name[256];
    return hpf_io_getlogin_r(name, sizeof name) == 0 ? name : NULL;
}

HPF_WRAPPER(struct mallinfo2, mallinfo2, (void)) {
    struct mallinfo2 use = mallinfo2();
    (void)ASK(mallinfo2, &use, sizeof use, 0);
    return use;
}

int hpf_io_ftime(struct timeb *now) {
    struct timeval exact = {0};
    const int status = hpf_io_gettimeofday(&exact, NULL);
    *now = (struct timeb){.time = exact.tv_sec, .millitm = (unsigned short)(exact.tv_usec / 1000)};
    return status;
}

#ifdef __x86_64__
unsigned long long hpf_io___rdtsc(void) { return wait_for_all(), ASK(rdtsc, NULL, 0, __rdtsc()); }

unsigned long long hpf_io___rdtscp(unsigned *core) {
    return wait_for_all(), ASK(rdtscp, core, sizeof *core, __rdtscp(core));
}

HPF_WRAP_ALIAS(ia32_rdtsc, __rdtsc)
HPF_WRAP_ALIAS(ia32_rdtscp, __rdtscp)
HPF_WRAP_ALIAS(readcyclecounter, __rdtsc)

/* The kernel's random numbers stand for the processor's. */
#define RANDOM_STEP(bits, type)                                                                              \
    int hpf_io__rdrand##bits##_step(type *value) { return hpf_io_getentropy(value, sizeof *value) == 0; }    \
    HPF_WRAP_ALIAS(_rdseed##bits##_step, _rdrand##bits##_step)
RANDOM_STEP(16, unsigned short)
RANDOM_STEP(32, unsigned)
RANDOM_STEP(64, unsigned long long)
#endif

double hpf_clock_seconds(void) {
    struct timespec now = {0};
    hpf_io_clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double hpf_io_omp_get_wtime(void) { return hpf_clock_seconds(); }

/* The linker drops the OpenMP library from a program that asks it nothing but these two questions. */
int hpf_io_omp_get_num_procs(void) {
    return ASK(omp_get_num_procs, NULL, 0, omp_get_num_procs ? omp_get_num_procs() : get_nprocs());
}

int hpf_io_omp_get_max_threads(void) {
    return ASK(omp_get_max_threads, NULL, 0, omp_get_max_threads ? omp_get_max_threads() : 1);
}
