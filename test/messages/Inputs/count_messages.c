/* Preloaded into an MPI program, logs each message that it sends and each collective that it joins, through
 * MPI's profiling interface. A line of $COUNT_MESSAGES/RANK is "send PARTNER BYTES" or "NAME -1 BYTES",
 * where a collective's bytes are those that this process contributes. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { EVERYONE = -1, MAX_PERSISTENT = 4096 };

static struct {
    MPI_Request request;
    int to;
    long long bytes;
} persistent[MAX_PERSISTENT];
static int persistent_count;

static int rank_in(MPI_Comm comm) {
    int rank;
    PMPI_Comm_rank(comm, &rank);
    return rank;
}

static long long bytes_of(long long count, MPI_Datatype type) {
    MPI_Count size;
    PMPI_Type_size_x(type, &size);
    return count * size;
}

static void record(const char *name, int to, long long bytes) {
    static FILE *log;
    if (!log) {
        char path[4096];
        snprintf(path, sizeof path, "%s/%d", getenv("COUNT_MESSAGES"), rank_in(MPI_COMM_WORLD));
        log = fopen(path, "w");
    }
    if (!log)
        abort();
    if (to != MPI_PROC_NULL)
        fprintf(log, "%s %d %lld\n", name, to, bytes);
    fflush(log);
}

#define SEND_PARAMETERS const void *data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm
#define SEND_ARGUMENTS data, count, type, to, tag, comm

/* Defines MPI_NAME to record `what`, and then to do its work. */
#define LOGGED(name, parameters, arguments, what, to, bytes)                                                 \
    int MPI_##name parameters {                                                                              \
        record(what, to, bytes);                                                                             \
        return PMPI_##name arguments;                                                                        \
    }
#define SEND(name, parameters, arguments)                                                                    \
    LOGGED(name, parameters, arguments, "send", to, bytes_of(count, type))
#define COLLECTIVE(name, parameters, arguments, bytes)                                                       \
    LOGGED(name, parameters, arguments, #name, EVERYONE, bytes)

/* clang-format off */
SEND(Send, (SEND_PARAMETERS), (SEND_ARGUMENTS))
SEND(Ssend, (SEND_PARAMETERS), (SEND_ARGUMENTS))
SEND(Isend, (SEND_PARAMETERS, MPI_Request *request), (SEND_ARGUMENTS, request))
SEND(Issend, (SEND_PARAMETERS, MPI_Request *request), (SEND_ARGUMENTS, request))
SEND(Sendrecv,
     (const void *data, int count, MPI_Datatype type, int to, int tag, void *in, int in_count,
      MPI_Datatype in_type, int from, int in_tag, MPI_Comm comm, MPI_Status *status),
     (data, count, type, to, tag, in, in_count, in_type, from, in_tag, comm, status))

COLLECTIVE(Barrier, (MPI_Comm comm), (comm), 0)
COLLECTIVE(Ibarrier, (MPI_Comm comm, MPI_Request *request), (comm, request), 0)
COLLECTIVE(Bcast, (void *data, int count, MPI_Datatype type, int root, MPI_Comm comm),
           (data, count, type, root, comm), rank_in(comm) == root ? bytes_of(count, type) : 0)
COLLECTIVE(Allreduce, (const void *out, void *in, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm),
           (out, in, count, type, op, comm), bytes_of(count, type))
COLLECTIVE(Iallreduce,
           (const void *out, void *in, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm,
            MPI_Request *request),
           (out, in, count, type, op, comm, request), bytes_of(count, type))
COLLECTIVE(Allgather,
           (const void *out, int out_count, MPI_Datatype out_type, void *in, int count, MPI_Datatype type,
            MPI_Comm comm),
           (out, out_count, out_type, in, count, type, comm), bytes_of(count, type))
COLLECTIVE(Allgatherv,
           (const void *out, int out_count, MPI_Datatype out_type, void *in, const int counts[],
            const int offsets[], MPI_Datatype type, MPI_Comm comm),
           (out, out_count, out_type, in, counts, offsets, type, comm), bytes_of(counts[rank_in(comm)], type))
COLLECTIVE(Alltoall,
           (const void *out, int out_count, MPI_Datatype out_type, void *in, int count, MPI_Datatype type,
            MPI_Comm comm),
           (out, out_count, out_type, in, count, type, comm), bytes_of(count, type))
/* clang-format on */

/* A persistent send counts each time that it is started. */
int MPI_Send_init(SEND_PARAMETERS, MPI_Request *request) {
    const int result = PMPI_Send_init(SEND_ARGUMENTS, request);
    if (persistent_count == MAX_PERSISTENT)
        abort();
    persistent[persistent_count].request = *request;
    persistent[persistent_count].to = to;
    persistent[persistent_count++].bytes = bytes_of(count, type);
    return result;
}

int MPI_Request_free(MPI_Request *request) {
    for (int k = 0; k < persistent_count; k++)
        if (persistent[k].request == *request)
            persistent[k] = persistent[--persistent_count];
    return PMPI_Request_free(request);
}

int MPI_Startall(int count, MPI_Request requests[]) {
    for (int r = 0; r < count; r++)
        for (int k = 0; k < persistent_count; k++)
            if (persistent[k].request == requests[r])
                record("send", persistent[k].to, persistent[k].bytes);
    return PMPI_Startall(count, requests);
}

int MPI_Start(MPI_Request *request) { return MPI_Startall(1, request); }
