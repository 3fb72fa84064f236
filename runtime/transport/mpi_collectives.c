/* Operations of all processes together. */
#include "check/steps.h"
#include "diagnostics/profile.h"
#include "process/process.h"
#include "transport/mpi_shared.h"
#include <limits.h>
#include <stdlib.h>

/* A call to which this process contributes `size` bytes. */
#define COLLECTIVE(size, call)                                                                               \
    HPF_IF_RUNNING(HPF_PROFILE_WAIT(); HPF_IF_PROFILING(hpf_profile_collective(size)); call)

void hpf_barrier(void) {
    hpf_steps_compare("waiting for the others", 0);
    COLLECTIVE(0, MPI_Barrier(hpf_mpi_world));
}

static void broadcast(void *data, size_t size, int root) {
    hpf_steps_compare("sharing data", size ^ (uint64_t)root << 40);
    const hpf_mpi_bytes bytes = hpf_mpi_bytes_create(size);
    MPI_Bcast(data, bytes.count, bytes.type, root, hpf_mpi_world);
    hpf_mpi_bytes_destroy(bytes);
}

void hpf_broadcast(void *data, size_t size, int root) {
    COLLECTIVE(root == hpf_process_rank() ? size : 0, broadcast(data, size, root));
}

int hpf_all_min(int value) {
    hpf_steps_compare("agreeing on a result", 0);
    COLLECTIVE(sizeof value, MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_MIN, hpf_mpi_world));
    return value;
}

void hpf_all_max(int64_t values[], int count) {
    hpf_steps_compare("agreeing on a result", (uint64_t)count);
    COLLECTIVE((size_t)count * sizeof *values,
               MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_INT64_T, MPI_MAX, hpf_mpi_world));
}

/* The length of the piece that starts with `left` bytes to go. Predefined operations take no derived types.
 */
static int piece_size(size_t left) { return (int)(left < HPF_MPI_PIECE ? left : HPF_MPI_PIECE); }

void hpf_all_or(void *data, size_t size) {
    hpf_steps_compare("combining data", size);
    for (size_t at = 0; at < size; at += HPF_MPI_PIECE)
        COLLECTIVE(piece_size(size - at),
                   MPI_Allreduce(MPI_IN_PLACE, (char *)data + at, piece_size(size - at), MPI_BYTE, MPI_BOR,
                                 hpf_mpi_world));
}

static MPI_Request *or_requests;
static int or_count;

void hpf_all_or_start(void *data, size_t size) {
    or_requests = hpf_resize(or_requests, size / HPF_MPI_PIECE + 1, sizeof(MPI_Request));
    or_count = 0;
    for (size_t at = 0; at < size; at += HPF_MPI_PIECE)
        COLLECTIVE(piece_size(size - at),
                   MPI_Iallreduce(MPI_IN_PLACE, (char *)data + at, piece_size(size - at), MPI_BYTE, MPI_BOR,
                                  hpf_mpi_world, &or_requests[or_count++]));
}

bool hpf_all_or_test(void) {
    int done = true;
    HPF_IF_RUNNING(MPI_Testall(or_count, or_requests, &done, MPI_STATUSES_IGNORE));
    return done;
}

void hpf_all_gather(void *all, const size_t sizes[], const size_t offsets[]) {
    hpf_steps_compare("gathering data", 0);
    const int count = hpf_process_count();
    int *small_sizes = hpf_new(2 * (size_t)count, sizeof(int)), *small_offsets = small_sizes + count;
    bool fits = true;
    for (int p = 0; p < count; p++) {
        fits = fits && offsets[p] + sizes[p] <= INT_MAX;
        small_sizes[p] = (int)sizes[p];
        small_offsets[p] = (int)offsets[p];
    }
    if (fits)
        COLLECTIVE(sizes[hpf_process_rank()], MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_BYTE, all, small_sizes,
                                                             small_offsets, MPI_BYTE, hpf_mpi_world));
    else
        for (int p = 0; p < count; p++)
            hpf_broadcast((char *)all + offsets[p], sizes[p], p);
    free(small_sizes);
}

void hpf_all_to_all_sizes(const size_t out[], size_t in[]) {
    hpf_steps_compare("exchanging data", 0);
    in[0] = out[0];
    COLLECTIVE(sizeof *out,
               MPI_Alltoall(out, sizeof *out, MPI_BYTE, in, sizeof *in, MPI_BYTE, hpf_mpi_world));
}
