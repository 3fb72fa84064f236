/* MPI as extrinsic functions see it. The runtime's own messages use another communicator. */
#define __HPF__ 1 /* selects the names that link */
#include "library/extrinsic.h"
#include "process/process.h"
#include <hpf.h>

#if HPF_PROCESSES
#include "transport/mpi_shared.h"

void hpf_communicator_start(void) { hpf_mpi_start(); }

int hpf_comm_handle(void) {
    const bool is_serial = hpf_extrinsic_is_serial("hpf_comm");
    hpf_mpi_start();
    return MPI_Comm_c2f(is_serial ? MPI_COMM_SELF : MPI_COMM_WORLD);
}
#else
void hpf_communicator_start(void) {}

int hpf_comm_handle(void) { hpf_fail(NULL, "'hpf_comm' needs -mode=mpi or -mode=hybrid"); }
#endif
