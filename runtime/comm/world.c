/* The groups of a job's processes, from its start to its end. */
#include "comm/comm.h"
#include "process/launcher.h"
#include "process/process.h"

hpf_group hpf_world = {.size = 1};

/* `ending` carries nothing but hpf_world_barrier_within, which therefore cannot match another collective. */
static hpf_group node = {.size = 1}, ending;
static int lowest_on_node;

static void connect_all(void) {
    hpf_world = hpf_transport_start();
    ending = hpf_group_create(&hpf_world, false);
    node = hpf_group_create(&hpf_world, true);
    lowest_on_node = hpf_world.rank;
    hpf_group_combine(&node, HPF_MIN_OF_INTS, &lowest_on_node, 1);
}

/* A job of one process has nobody to talk to, and MPI would cost it a third of a second and 10 MiB. */
void hpf_world_start(void) {
    if (hpf_launcher_job_size() != 1)
        connect_all();
}

/* The program's commands must not inherit what is set for MPI, or by it. */
int hpf_world_open_to_program(void) {
    if (!hpf_world.handle) {
        const hpf_environment before = hpf_environment_take();
        connect_all();
        hpf_environment_install(before);
    }
    return hpf_transport_thread_level();
}

int hpf_world_program_handle(bool is_alone) {
    hpf_world_open_to_program();
    return hpf_transport_program_handle(is_alone);
}

bool hpf_world_barrier_within(double seconds) {
    return !ending.handle || hpf_group_barrier_within(&ending, seconds);
}

void hpf_world_finish(void) {
    if (!hpf_world.handle)
        return;
    hpf_lag_finish();
    hpf_group_destroy(&node);
    hpf_group_destroy(&ending);
    hpf_transport_finish(&hpf_world);
}

void hpf_world_abort(int status) { hpf_transport_abort(status); }

int hpf_node_process_count(void) { return node.size; }

bool hpf_node_has_process_zero(void) { return lowest_on_node == 0; }

void hpf_node_or(void *data, size_t size) {
    if (node.handle)
        hpf_group_combine(&node, HPF_OR_OF_BYTES, data, size);
}
