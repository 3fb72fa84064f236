/* The size of the threads' stacks. By itself, glibc gives a thread 2 MiB where the main stack has no limit,
 * and Clang's OpenMP at most 64. */
#include "process/process.h"
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* Present in Clang's OpenMP library. GCC's takes the default of POSIX threads. */
extern size_t kmp_get_stacksize_s(void) __attribute__((weak));
extern void kmp_set_stacksize_s(size_t size) __attribute__((weak));

/* Where addresses are rationed, as by `ulimit -v`, stacks get at most this part of them. */
enum { PART_OF_ADDRESSES = 8 };

static bool can_reserve(size_t size) {
    void *trial =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return trial != MAP_FAILED && munmap(trial, size) == 0;
}

/* The limit, or a thread's share of the machine's memory if that is less; and never below `present`. */
static size_t size_for(rlim_t limit, size_t present) {
    const size_t threads = (size_t)hpf_thread_count(), page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t share = (size_t)sysconf(_SC_PHYS_PAGES) / threads * page;
    size_t size = limit < share ? limit : share;
    while (size > present && !can_reserve(PART_OF_ADDRESSES * threads * size))
        size = size / 2 / page * page;
    return size > present ? size : present;
}

void hpf_stacks_widen(bool to_hard_limit) {
    if (hpf_thread_count() == 1 || getenv("OMP_STACKSIZE") || getenv("GOMP_STACKSIZE") ||
        getenv("KMP_STACKSIZE"))
        return;
    HPF_KEEP_ERRNO;
    struct rlimit limits;
    getrlimit(RLIMIT_STACK, &limits);
    const rlim_t limit = to_hard_limit ? limits.rlim_max : limits.rlim_cur;
    if (kmp_set_stacksize_s) {
        kmp_set_stacksize_s(size_for(limit, kmp_get_stacksize_s()));
    } else {
        pthread_attr_t defaults;
        size_t present;
        pthread_getattr_default_np(&defaults);
        pthread_attr_getstacksize(&defaults, &present);
        pthread_attr_setstacksize(&defaults, size_for(limit, present));
        pthread_setattr_default_np(&defaults);
        pthread_attr_destroy(&defaults);
    }
}
