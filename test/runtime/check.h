/* What the tests of the runtime share. */
#ifndef HPF_TEST_CHECK_H
#define HPF_TEST_CHECK_H

#include "process/process.h"

#define CHECK(condition)                                                                                     \
    ((condition) ? (void)0 : hpf_fail_alone(&(hpf_site){__FILE__, __LINE__}, "check failed: %s", #condition))

static inline void test_start(void) {
#if HPF_PROCESSES && HPF_THREADS
    hpf_this_object_must_be_linked_with_mode_hybrid();
#elif HPF_PROCESSES
    hpf_this_object_must_be_linked_with_mode_mpi();
#elif HPF_THREADS
    hpf_this_object_must_be_linked_with_mode_openmp();
#else
    hpf_this_object_must_be_linked_with_mode_serial();
#endif
}

#endif
