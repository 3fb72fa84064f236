/* How many threads run a loop, and what each thread of the process is doing. */
#include "check/steps.h"
#include "diagnostics/profile.h"
#include "process/launcher.h"
#include "process/life.h"
#include "process/parallel.h"
#include "process/stacks.h"
#include "transport/transport.h"

#if HPF_THREADS
#include <omp.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>
#else
/* Present if the program uses OpenMP itself. */
extern int omp_in_parallel(void);
#pragma weak omp_in_parallel
#endif

static int thread_count = 1;

static _Thread_local struct {
    bool is_main, leads_team, stands_apart;
    int loops; /* that it is in: a function called from a loop may hold another */
    int number;
} self;

#if HPF_THREADS
static int smaller(int a, int b) { return a < b ? a : b; }

/* OpenMP may have bound this thread to the first of the process's places already. */
static void add_places(cpu_set_t *cores) {
    for (int place = 0; place < omp_get_num_places(); place++) {
        const int count = omp_get_place_num_procs(place);
        int *ids = hpf_new(count, sizeof *ids);
        omp_get_place_proc_ids(place, ids);
        for (int k = 0; k < count; k++)
            CPU_SET(ids[k], cores);
        free(ids);
    }
}

static cpu_set_t cores_of(pid_t process) {
    cpu_set_t cores;
    CPU_ZERO(&cores);
    sched_getaffinity(process, sizeof cores, &cores);
    return cores;
}

static cpu_set_t own_cores(void) {
    cpu_set_t cores = cores_of(0);
    add_places(&cores);
    return cores;
}

/* Collective. Open MPI binds each process of a small job to one core. Then threads that were asked for share
 * that core; and if none were asked for, the launcher's other cores stay idle. */
static void warn_if_confined(int threads, bool is_wished) {
    const cpu_set_t own = own_cores(), launcher = cores_of(getppid());
    const bool by_mpirun = getenv("OMPI_COMM_WORLD_SIZE"), by_srun = hpf_launcher_is_srun();
    const int wanted = is_wished ? threads : by_mpirun ? CPU_COUNT(&launcher) / hpf_node_process_count() : 1;
    const bool confined = CPU_COUNT(&own) == 1 && wanted > 1 && (by_srun || CPU_COUNT(&launcher) > 1);
    const int could_run = -hpf_all_min(confined ? -wanted : 0);
    if (could_run > 0 && by_srun)
        hpf_warn(NULL, "the threads of a process are bound to one core; give srun '--cpus-per-task=%d'",
                 could_run);
    else if (could_run > 0)
        hpf_warn(NULL,
                 "the threads of a process are bound to one core; to run %d side by side, give mpirun "
                 "'--map-by slot:PE=%d' or '--bind-to none', or use 'hpfrun -t %d'",
                 could_run, could_run, could_run);
}

/* Collective. The cores that the job may use on this machine, divided among its processes there. */
static int share_of_cores(void) {
    cpu_set_t cores = own_cores();
    hpf_node_or(&cores, sizeof cores);
    const int share = CPU_COUNT(&cores) / hpf_node_process_count();
    return share > 0 ? share : 1;
}

static int choose_thread_count(void) {
    int count = omp_get_max_active_levels() > 0 ? smaller(omp_get_max_threads(), omp_get_thread_limit()) : 1;
    if (HPF_PROCESSES) {
        const char *wish = getenv("OMP_NUM_THREADS");
        if (!wish || !*wish)
            count = smaller(count, share_of_cores());
        count = hpf_all_min(count);
        omp_set_num_threads(count);
        warn_if_confined(count, wish && *wish);
    }
    return count;
}

static bool in_team(void) { return omp_in_parallel(); }
#else
static int choose_thread_count(void) { return 1; }
static bool in_team(void) { return omp_in_parallel && omp_in_parallel(); }
#endif

void hpf_threads_start(void) {
    self.is_main = true;
    thread_count = choose_thread_count();
    hpf_stacks_widen(false);
    hpf_parallel_start();
}

int hpf_thread_count(void) { return thread_count; }

hpf_state hpf_thread_state(void) {
    if (self.loops > 0)
        return HPF_IN_LOOP;
    return self.is_main && !self.stands_apart && (self.leads_team || !in_team()) ? HPF_IN_STEP
                                                                                 : HPF_OWN_THREAD;
}

void hpf_thread_enter_loop(int thread) {
    if (self.loops++ > 0)
        return;
    self.number = thread;
    HPF_IF_PROFILING(hpf_profile_enter(thread));
}

void hpf_thread_leave_loop(void) {
    if (--self.loops > 0)
        return;
    HPF_IF_PROFILING(hpf_profile_leave(self.number));
    self.number = 0;
}

void hpf_thread_lead_team(bool leads) { self.leads_team = leads; }

void hpf_thread_stand_apart(bool apart) { self.stands_apart = apart; }

bool hpf_thread_stands_apart(void) { return self.stands_apart && self.loops == 0 && !in_team(); }

int hpf_thread_number(void) { return self.number; }

void hpf_require_in_step(const char *what) {
    if (!HPF_PROCESSES)
        return;
    const hpf_state state = hpf_thread_state();
    if (state == HPF_IN_LOOP)
        hpf_fail(NULL, "%s needs all processes, so it cannot happen in a parallel loop", what);
    if (state == HPF_OWN_THREAD)
        hpf_fail(NULL, "%s needs all processes, so it cannot happen in %s", what,
                 self.stands_apart ? "an extrinsic function" : "the program's own threads");
    hpf_steps_compare(what, 0);
}

int hpf_thread_in_team(int threads, const hpf_site *at) {
#if HPF_THREADS
    if (threads > 1 && omp_get_num_threads() != threads)
        hpf_fail_alone(at, "OpenMP started %d threads for the loop instead of %d", omp_get_num_threads(),
                       threads);
    return threads > 1 ? omp_get_thread_num() : 0;
#else
    (void)threads, (void)at;
    return 0;
#endif
}
