/* How many threads run a loop: those that the user asks for, or the process's share of the cores. */
#include "comm/comm.h"
#include "process/launcher.h"
#include "process/parallel.h"
#include "startup/life.h"
#include <sched.h>
#include <unistd.h>

#if HPF_THREADS

/* OpenMP may have bound this thread to the first of the process's places already. */
static void add_places(cpu_set_t *cores) {
    for (int place = 0; place < omp_get_num_places(); place++) {
        const int count = omp_get_place_num_procs(place);
        HPF_AUTO int *ids = hpf_new(count, sizeof *ids);
        omp_get_place_proc_ids(place, ids);
        for (int k = 0; k < count; k++)
            CPU_SET(ids[k], cores);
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
static void warn_if_confined(int threads, bool is_asked_for) {
    const cpu_set_t own = own_cores(), launcher = cores_of(getppid());
    const bool by_mpirun = getenv("OMPI_COMM_WORLD_SIZE"), by_srun = hpf_launcher_is_srun();
    const int wanted = is_asked_for ? threads
                       : by_mpirun  ? CPU_COUNT(&launcher) / hpf_node_process_count()
                                    : 1;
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

int hpf_threads_choose(void) {
    int count =
        omp_get_max_active_levels() > 0 ? (int)hpf_least(omp_get_max_threads(), omp_get_thread_limit()) : 1;
    if (HPF_PROCESSES) {
        const char *setting = getenv("OMP_NUM_THREADS");
        if (!setting || !*setting)
            count = (int)hpf_least(count, share_of_cores());
        count = hpf_all_min(count);
        omp_set_num_threads(count);
        warn_if_confined(count, setting && *setting);
    }
    return count;
}

#else
int hpf_threads_choose(void) { return 1; }
#endif
