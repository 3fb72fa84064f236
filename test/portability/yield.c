/* MPICH spins while it waits, so a test with more processes than cores would crawl. Preloading this makes it
 * yield whenever its transport, UCX, has nothing to do. */
// CFLAGS: -D_GNU_SOURCE
#include <dlfcn.h>
#include <sched.h>

unsigned ucp_worker_progress(void *worker) {
    static _Thread_local unsigned (*progress)(void *);
    if (!progress)
        progress = (unsigned (*)(void *))dlsym(RTLD_NEXT, "ucp_worker_progress");
    const unsigned events = progress(worker);
    if (events == 0)
        sched_yield();
    return events;
}
