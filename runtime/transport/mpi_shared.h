/* What the files of the MPI transport share. */
#ifndef HPF_MPI_SHARED_H
#define HPF_MPI_SHARED_H

#include "transport/transport.h"
#include <errno.h>
#include <mpi.h>

/* The runtime's own communicator: the program's messages on MPI_COMM_WORLD never meet ours. */
extern MPI_Comm hpf_mpi_world __attribute__((visibility("hidden")));

/* MPI counts are ints, so a buffer of more than HPF_MPI_PIECE bytes is one element of a type made for it. */
#define HPF_MPI_PIECE ((size_t)1 << 30)

typedef struct {
    int count;
    MPI_Datatype type;
} hpf_mpi_bytes;

MPI_Datatype hpf_mpi_large_type(size_t size);

static inline hpf_mpi_bytes hpf_mpi_bytes_create(size_t size) {
    if (size <= HPF_MPI_PIECE)
        return (hpf_mpi_bytes){(int)size, MPI_BYTE};
    return (hpf_mpi_bytes){1, hpf_mpi_large_type(size)};
}

/* Requests that use the type may live on. */
static inline void hpf_mpi_bytes_destroy(hpf_mpi_bytes bytes) {
    if (bytes.type != MPI_BYTE)
        MPI_Type_free(&bytes.type);
}

/* Runs statements that call MPI, whose system calls set errno even when all is well. */
#define HPF_KEEP_ERRNO(...)                                                                                  \
    do {                                                                                                     \
        const int kept_errno = errno;                                                                        \
        __VA_ARGS__;                                                                                         \
        errno = kept_errno;                                                                                  \
    } while (0)

/* Waits until everything given to hpf_post has left. */
void hpf_mpi_finish_posts(void);

/* MPI may not be running in a job of one process, where a collective has nothing to do. */
#define HPF_IF_RUNNING(...)                                                                                  \
    do {                                                                                                     \
        if (hpf_mpi_is_running())                                                                            \
            HPF_KEEP_ERRNO(__VA_ARGS__);                                                                     \
    } while (0)

/* Starts MPI, unless it is running. */
void hpf_mpi_start(void);
bool hpf_mpi_is_running(void);

#endif
