/* Operations of all processes of a group together. */
#include "base/base.h"
#include "meter/meter.h"
#include "transport/mpi_shared.h"
#include <limits.h>
#include <time.h>

/* For the rest of a function that blocks in MPI. */
#define BLOCKING                                                                                             \
    HPF_KEEP_ERRNO;                                                                                          \
    HPF_PROFILE_WAIT()

void hpf_group_barrier(const hpf_group *group) {
    BLOCKING;
    MPI_Barrier(hpf_mpi_comm(group));
}

bool hpf_group_barrier_within(const hpf_group *group, double seconds) {
    HPF_KEEP_ERRNO;
    static MPI_Request request;
    MPI_Ibarrier(hpf_mpi_comm(group), &request);
    for (const double deadline = MPI_Wtime() + seconds;;) {
        int done;
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
        if (done || MPI_Wtime() > deadline)
            return done;
        nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
    }
}

void hpf_group_broadcast(const hpf_group *group, void *data, size_t size, int root) {
    BLOCKING;
    HPF_MPI_BYTES(size);
    MPI_Bcast(data, bytes.count, bytes.type, root, hpf_mpi_comm(group));
}

/* Predefined operations take no derived types, so many bytes go piece by piece. The other values are few. */
void hpf_group_combine(const hpf_group *group, hpf_combination how, void *values, size_t count) {
    BLOCKING;
    const MPI_Datatype types[] = {MPI_BYTE, MPI_INT, MPI_INT64_T};
    const MPI_Op operations[] = {MPI_BOR, MPI_MIN, MPI_MAX};
    for (size_t at = 0; at < count; at += HPF_MPI_PIECE)
        MPI_Allreduce(MPI_IN_PLACE, (char *)values + at, (int)hpf_least(count - at, HPF_MPI_PIECE),
                      types[how], operations[how], hpf_mpi_comm(group));
}

static MPI_Request or_request;

void hpf_group_or_start(const hpf_group *group, uint64_t *word) {
    HPF_KEEP_ERRNO;
    MPI_Iallreduce(MPI_IN_PLACE, word, sizeof *word, MPI_BYTE, MPI_BOR, hpf_mpi_comm(group), &or_request);
}

bool hpf_group_or_test(void) {
    HPF_KEEP_ERRNO;
    int done;
    MPI_Test(&or_request, &done, MPI_STATUS_IGNORE);
    return done;
}

void hpf_group_gather(const hpf_group *group, void *all, const size_t sizes[], const size_t offsets[]) {
    BLOCKING;
    HPF_AUTO int *small_sizes = hpf_new(2 * (size_t)group->size, sizeof(int));
    int *small_offsets = small_sizes + group->size;
    bool fits = true;
    for (int p = 0; p < group->size; p++) {
        fits = fits && offsets[p] + sizes[p] <= INT_MAX;
        small_sizes[p] = (int)sizes[p];
        small_offsets[p] = (int)offsets[p];
    }
    if (fits)
        MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_BYTE, all, small_sizes, small_offsets, MPI_BYTE,
                       hpf_mpi_comm(group));
    else
        for (int p = 0; p < group->size; p++)
            hpf_group_broadcast(group, (char *)all + offsets[p], sizes[p], p);
}

void hpf_group_transpose(const hpf_group *group, const size_t out[], size_t in[]) {
    BLOCKING;
    MPI_Alltoall(out, sizeof *out, MPI_BYTE, in, sizeof *in, MPI_BYTE, hpf_mpi_comm(group));
}
