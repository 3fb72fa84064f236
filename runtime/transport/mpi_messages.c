/* Messages between two processes. */
#include "diagnostics/profile.h"
#include "process/process.h"
#include "transport/mpi_shared.h"
#include <stdlib.h>
#include <string.h>

MPI_Datatype hpf_mpi_large_type(size_t size) {
    const size_t rest = size % HPF_MPI_PIECE;
    MPI_Datatype piece, whole;
    MPI_Type_contiguous((int)HPF_MPI_PIECE, MPI_BYTE, &piece);
    MPI_Type_create_struct(2, (int[]){(int)(size / HPF_MPI_PIECE), (int)rest},
                           (MPI_Aint[]){0, (MPI_Aint)(size - rest)}, (MPI_Datatype[]){piece, MPI_BYTE},
                           &whole);
    MPI_Type_commit(&whole);
    MPI_Type_free(&piece);
    return whole;
}

static void start_send(hpf_channel channel, int to, const void *data, size_t size, MPI_Request *request) {
    hpf_mpi_start();
    HPF_IF_PROFILING(hpf_profile_message(size));
    const hpf_mpi_bytes bytes = hpf_mpi_bytes_create(size);
    MPI_Isend(data, bytes.count, bytes.type, to, (int)channel, hpf_mpi_world, request);
    hpf_mpi_bytes_destroy(bytes);
}

typedef struct {
    void *data;
    size_t size;
    int partner;
    bool sends;
} message;

struct hpf_messages {
    hpf_channel channel;
    int count, capacity;
    message *list;
    MPI_Request *requests; /* one for each of the list */
};

/* Open MPI completes an ordinary send of up to 256 bytes on the spot, while a persistent one always takes the
 * longer way through a request. */
static bool is_immediate(const message *one) { return one->sends && one->size <= 256; }

hpf_messages *hpf_messages_create(hpf_channel channel) {
    hpf_messages *messages = hpf_new(1, sizeof *messages);
    messages->channel = channel;
    return messages;
}

static MPI_Request create_request(hpf_channel channel, const message *one) {
    MPI_Request request = MPI_REQUEST_NULL;
    const hpf_mpi_bytes bytes = hpf_mpi_bytes_create(one->size);
    if (!one->sends)
        MPI_Recv_init(one->data, bytes.count, bytes.type, one->partner, (int)channel, hpf_mpi_world,
                      &request);
    else if (!is_immediate(one))
        MPI_Send_init(one->data, bytes.count, bytes.type, one->partner, (int)channel, hpf_mpi_world,
                      &request);
    hpf_mpi_bytes_destroy(bytes);
    return request;
}

static void add(hpf_messages *messages, message one) {
    hpf_mpi_start();
    if (messages->count == messages->capacity) {
        messages->capacity = 2 * messages->capacity + 4;
        messages->list = hpf_resize(messages->list, messages->capacity, sizeof(message));
        messages->requests = hpf_resize(messages->requests, messages->capacity, sizeof(MPI_Request));
    }
    messages->list[messages->count] = one;
    HPF_KEEP_ERRNO(messages->requests[messages->count++] = create_request(messages->channel, &one));
}

void hpf_messages_add_send(hpf_messages *messages, int to, const void *data, size_t size) {
    add(messages, (message){(void *)data, size, to, true});
}

void hpf_messages_add_receive(hpf_messages *messages, int from, void *data, size_t size) {
    add(messages, (message){data, size, from, false});
}

/* One by one, since MPI_Startall may start requests in any order. */
static void start_half(hpf_messages *messages, bool sends) {
    for (int k = 0; k < messages->count; k++) {
        const message *one = &messages->list[k];
        if (one->sends != sends)
            continue;
        if (is_immediate(one)) {
            start_send(messages->channel, one->partner, one->data, one->size, &messages->requests[k]);
            continue;
        }
        if (sends)
            HPF_IF_PROFILING(hpf_profile_message(one->size));
        MPI_Start(&messages->requests[k]);
    }
}

/* Sends go first, because partners are waiting for them. */
void hpf_messages_start(hpf_messages *messages) {
    HPF_KEEP_ERRNO(start_half(messages, true); start_half(messages, false));
}

bool hpf_messages_test(hpf_messages *messages) {
    int done = true;
    if (messages->count > 0)
        HPF_KEEP_ERRNO(MPI_Testall(messages->count, messages->requests, &done, MPI_STATUSES_IGNORE));
    return done;
}

void hpf_messages_wait(hpf_messages *messages) {
    HPF_PROFILE_WAIT();
    if (messages->count > 0)
        HPF_KEEP_ERRNO(MPI_Waitall(messages->count, messages->requests, MPI_STATUSES_IGNORE));
}

void hpf_messages_destroy(hpf_messages *messages) {
    if (!messages)
        return;
    for (int k = 0; k < messages->count; k++)
        if (messages->requests[k] != MPI_REQUEST_NULL)
            HPF_KEEP_ERRNO(MPI_Request_free(&messages->requests[k]));
    free(messages->list);
    free(messages->requests);
    free(messages);
}

static void receive(hpf_channel channel, int from, void *data, size_t size) {
    const hpf_mpi_bytes bytes = hpf_mpi_bytes_create(size);
    MPI_Recv(data, bytes.count, bytes.type, from, (int)channel, hpf_mpi_world, MPI_STATUS_IGNORE);
    hpf_mpi_bytes_destroy(bytes);
}

void hpf_send_receive(hpf_channel channel, int to, const void *out, size_t out_size, int from, void *in,
                      size_t in_size) {
    const int kept_errno = errno;
    MPI_Request sent;
    if (to >= 0)
        start_send(channel, to, out, out_size, &sent);
    HPF_PROFILE_WAIT();
    if (from >= 0)
        receive(channel, from, in, in_size);
    if (to >= 0)
        MPI_Wait(&sent, MPI_STATUS_IGNORE);
    errno = kept_errno;
}

/* Copies given to hpf_post that may not have left yet, oldest first. */
typedef struct post {
    struct post *next;
    MPI_Request request;
    char data[];
} post;

static post *oldest_post, *newest_post;

static void free_sent_posts(void) {
    while (oldest_post) {
        int done;
        MPI_Test(&oldest_post->request, &done, MPI_STATUS_IGNORE);
        if (!done)
            return;
        post *sent = oldest_post;
        oldest_post = sent->next;
        free(sent);
    }
}

void hpf_post(hpf_channel channel, int to, const void *data, size_t size) {
    post *copy = hpf_resize(NULL, 1, sizeof *copy + size);
    copy->next = NULL;
    if (size > 0)
        memcpy(copy->data, data, size);
    *(oldest_post ? &newest_post->next : &oldest_post) = copy;
    newest_post = copy;
    HPF_KEEP_ERRNO(start_send(channel, to, copy->data, size, &copy->request); free_sent_posts());
}

void hpf_mpi_finish_posts(void) {
    while (oldest_post)
        free_sent_posts();
}

bool hpf_probe(hpf_channel channel, int *from, size_t *size) {
    int found = false;
    MPI_Status status;
    HPF_IF_RUNNING(free_sent_posts();
                   MPI_Iprobe(MPI_ANY_SOURCE, (int)channel, hpf_mpi_world, &found, &status));
    if (!found)
        return false;
    MPI_Count bytes;
    MPI_Get_elements_x(&status, MPI_BYTE, &bytes);
    *from = status.MPI_SOURCE;
    *size = (size_t)bytes;
    return true;
}
