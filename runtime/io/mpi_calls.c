/* A program's own calls that start, end and time MPI. With several processes the runtime has started MPI
 * before main, and needs it until the last destructor has run. */
#include "comm/comm.h"
#include "io/io.h"
#include "meter/slow.h"

enum { SUCCESS = 0 }; /* as MPI_SUCCESS is by the standard */

static bool finalized;

int hpf_io_MPI_Init(int *argc, char ***argv) {
    (void)argc, (void)argv;
    hpf_slow_note_division(0); /* the program may divide its work itself */
    hpf_world_open_to_program();
    return SUCCESS;
}

int hpf_io_MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
    (void)argc, (void)argv, (void)required;
    *provided = hpf_world_open_to_program();
    return SUCCESS;
}

int hpf_io_MPI_Finalize(void) {
    finalized = true;
    return SUCCESS;
}

int hpf_io_MPI_Finalized(int *flag) {
    *flag = finalized;
    return SUCCESS;
}

double hpf_io_MPI_Wtime(void) { return hpf_clock_seconds(); }
