/* Every renamed function exists, and all processes get the same results from them. */
// LAYOUTS: mpi:3 hybrid:2x2
#include "check.h"
#include "comm/comm.h"
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

__typeof__(fopen) hpf_io_fopen;
__typeof__(fflush) hpf_io_fflush;
__typeof__(ferror) hpf_io_ferror;
__typeof__(getpid) hpf_io_getpid;
__typeof__(getrandom) hpf_io_getrandom;
__typeof__(clock_gettime) hpf_io_clock_gettime;

static void check_same(const void *data, size_t size) {
    void *copy = memcpy(hpf_new(size, 1), data, size);
    hpf_broadcast(copy, size, 0);
    CHECK(memcmp(copy, data, size) == 0);
    free(copy);
}

static void test_table(void) {
    static const char *const names[] = {
#define HPF_ONCE(name) "hpf_io_" #name,
#define HPF_ONCE_MAPPED HPF_ONCE
#define HPF_OUTPUT HPF_ONCE
#define HPF_WRAPPED HPF_ONCE
#define HPF_STREAM_IO(name)
#define HPF_REFUSED(name, why)
#include <hpf/calls.def>
    };
    for (size_t k = 0; k < sizeof names / sizeof *names; k++)
        if (dlsym(RTLD_DEFAULT, names[k] + strlen("hpf_io_")) && !dlsym(RTLD_DEFAULT, names[k]))
            hpf_fail(NULL, "%s is missing", names[k]);
}

static void test_full_disk(void) {
    static char block[100000];
    FILE *full = hpf_io_fopen("/dev/full", "w");
    CHECK(fwrite(block, 1, sizeof block, full) == sizeof block && fprintf(full, "%d", 123) == 3);
    CHECK(hpf_io_ferror(full) && errno == ENOSPC);
    clearerr(full);
    CHECK(!hpf_io_ferror(full));
    errno = 0;
    CHECK(hpf_io_fflush(NULL) == EOF && errno == ENOSPC && hpf_io_ferror(full));
    CHECK(fputs("more", full) >= 0);
    errno = 0;
    CHECK(fclose(full) == EOF && errno == ENOSPC);
}

static void test_answers(void) {
    struct timespec now;
    char noise[1000];
    const pid_t id = hpf_io_getpid();
    CHECK(hpf_io_clock_gettime(CLOCK_MONOTONIC, &now) == 0);
    CHECK(hpf_io_getrandom(noise, sizeof noise, 0) == sizeof noise);
    check_same(&id, sizeof id);
    check_same(&now, sizeof now);
    check_same(noise, sizeof noise);
    const char *rank = getenv("OMPI_COMM_WORLD_RANK"), *size = getenv("OMPI_COMM_WORLD_SIZE");
    CHECK(!rank || (atoi(rank) == 0 && size && atoi(size) == hpf_process_count()));
}

/* These would hang or stop the run if they communicated. */
static void test_alone(void) {
    struct timespec now;
    hpf_thread_enter_loop(0);
    if (hpf_process_rank() == 1)
        CHECK(hpf_io_clock_gettime(CLOCK_MONOTONIC, &now) == 0 && hpf_io_fflush(stderr) == 0);
    hpf_thread_leave_loop();
}

int main(void) {
    test_start();
    test_table();
    test_full_disk();
    test_alone();
    test_answers();
    return 0;
}
