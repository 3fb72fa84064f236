/* What the files of the MPI transport share. MPI's system calls set errno even when all is well. */
#ifndef HPF_MPI_SHARED_H
#define HPF_MPI_SHARED_H

#include "transport/transport.h"
#include <mpi.h>

static inline MPI_Comm hpf_mpi_comm(const hpf_group *group) { return (MPI_Comm)group->handle; }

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
static inline void hpf_mpi_bytes_destroy(hpf_mpi_bytes *bytes) {
    if (bytes->type != MPI_BYTE)
        MPI_Type_free(&bytes->type);
}

/* Declares `bytes`, for the rest of the block. */
#define HPF_MPI_BYTES(size)                                                                                  \
    hpf_mpi_bytes bytes __attribute__((cleanup(hpf_mpi_bytes_destroy))) = hpf_mpi_bytes_create(size)

/* Waits until everything given to hpf_group_post has left. */
void hpf_mpi_finish_posts(void);

#endif
