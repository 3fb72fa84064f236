/* The table of shared descriptors, and their placeholders. */
#include "comm/comm.h"
#include "io/io.h"
#include <fcntl.h>
#include <stdatomic.h>
#include <unistd.h>

enum { MOST_DESCRIPTORS = 1 << 20 }; /* Linux's usual ceiling */
enum { PRIVATE, PROGRAMS, LIBRARYS };

static atomic_char holders[MOST_DESCRIPTORS];
static int held_by_libraries;

static bool is_in_table(int descriptor) {
    return descriptor > STDERR_FILENO && descriptor < MOST_DESCRIPTORS;
}

/* The lowest free number from `least` on, for the same file. */
static int move_up(int descriptor, int least) {
    if (descriptor >= least)
        return descriptor;
    const int moved =
        fcntl(descriptor, fcntl(descriptor, F_GETFD) & FD_CLOEXEC ? F_DUPFD_CLOEXEC : F_DUPFD, least);
    if (moved < 0)
        hpf_fail_alone(NULL, "too many open files; raise 'ulimit -n'");
    close(descriptor);
    return moved;
}

int hpf_descriptor_adopt(int descriptor) {
    if (!is_in_table(descriptor) || hpf_process_count() == 1 || hpf_is_apart() || hpf_job.has_ended)
        return descriptor;
    HPF_KEEP_ERRNO;
    /* Any use of it that gets past the runtime fails. */
    int own = hpf_process_rank() == 0 ? descriptor : open("/", O_PATH | O_CLOEXEC);
    for (int64_t range[] = {descriptor, 0}; range[0] != -range[1];) {
        own = move_up(own, (int)range[0]);
        range[0] = own;
        range[1] = -own;
        hpf_all_max(range, 2);
    }
    if (is_in_table(own))
        holders[own] = PROGRAMS;
    return own;
}

void hpf_descriptor_drop(int descriptor) {
    if (!hpf_descriptor_is_shared(descriptor))
        return;
    held_by_libraries -= atomic_exchange(&holders[descriptor], PRIVATE) == LIBRARYS;
    if (hpf_process_rank() != 0 && !hpf_is_apart())
        close(descriptor);
}

bool hpf_descriptor_is_shared(int descriptor) {
    return is_in_table(descriptor) && atomic_load_explicit(&holders[descriptor], memory_order_relaxed);
}

void hpf_descriptor_give_to_library(int descriptor) {
    if (hpf_descriptor_is_shared(descriptor))
        held_by_libraries += atomic_exchange(&holders[descriptor], LIBRARYS) != LIBRARYS;
}

bool hpf_library_holds_descriptor(void) { return held_by_libraries > 0; }

bool hpf_descriptor_is_librarys(int descriptor) {
    return is_in_table(descriptor) && holders[descriptor] == LIBRARYS;
}
