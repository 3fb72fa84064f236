/* Messages between two processes. */
#include "base/vector.h"
#include "meter/meter.h"
#include "transport/mpi_shared.h"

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

typedef struct {
    void *data;
    size_t size;
    int partner;
    bool sends;
} message;

static void start_send(MPI_Comm comm, int tag, message one, MPI_Request *request) {
    HPF_IF_PROFILING(hpf_profile_message(one.size));
    HPF_MPI_BYTES(one.size);
    MPI_Isend(one.data, bytes.count, bytes.type, one.partner, tag, comm, request);
}

/* Copies of messages that may not have left yet, oldest first. */
typedef struct {
    MPI_Request request;
    void *data;
} post;

static HPF_VECTOR(post) posts;

static void free_sent_posts(void) {
    size_t sent = 0;
    for (int done = true; done && sent < posts.count; sent += done) {
        MPI_Test(&posts.items[sent].request, &done, MPI_STATUS_IGNORE);
        if (done)
            free(posts.items[sent].data);
    }
    if (sent > 0)
        HPF_SPLICE(&posts, 0, sent, 0);
}

static void post_copy(MPI_Comm comm, int tag, message one) {
    one.data = memcpy(hpf_resize(NULL, one.size, 1), one.data, one.size);
    post *copy = HPF_PUSH(&posts, (post){.data = one.data});
    start_send(comm, tag, one, &copy->request);
    free_sent_posts();
}

struct hpf_messages {
    MPI_Comm comm;
    int tag;
    HPF_VECTOR(message) list;
    HPF_VECTOR(MPI_Request) requests; /* one for each of the list */
};

/* Open MPI completes an ordinary send of up to 256 bytes on the spot, while a persistent one always takes the
 * longer way through a request. A somewhat longer message also leaves at once, but its request waits until
 * the receiver next calls MPI. So a copy of it is posted, and the sender goes on. */
enum { COMPLETED_AT_ONCE = 256, SENT_AT_ONCE = 4000, MOST_POSTS = 128 };

static bool is_immediate(const message *one) { return one->sends && one->size <= SENT_AT_ONCE; }

hpf_messages *hpf_messages_create(const hpf_group *group, int tag) {
    return hpf_duplicate(&(hpf_messages){.comm = hpf_mpi_comm(group), .tag = tag}, sizeof(hpf_messages));
}

void hpf_messages_add(hpf_messages *messages, bool sends, int partner, const void *data, size_t size) {
    HPF_KEEP_ERRNO;
    const message *one = HPF_PUSH(&messages->list, (message){(void *)data, size, partner, sends});
    MPI_Request *request = HPF_PUSH(&messages->requests, MPI_REQUEST_NULL);
    HPF_MPI_BYTES(size);
    if (!sends)
        MPI_Recv_init(one->data, bytes.count, bytes.type, partner, messages->tag, messages->comm, request);
    else if (!is_immediate(one))
        MPI_Send_init(data, bytes.count, bytes.type, partner, messages->tag, messages->comm, request);
}

/* One by one, since MPI_Startall may start requests in any order. */
static void start_half(hpf_messages *messages, bool sends) {
    for (size_t k = 0; k < messages->list.count; k++) {
        const message *one = &messages->list.items[k];
        if (one->sends != sends)
            continue;
        if (is_immediate(one) && one->size > COMPLETED_AT_ONCE) {
            post_copy(messages->comm, messages->tag, *one);
            continue;
        }
        if (is_immediate(one)) {
            start_send(messages->comm, messages->tag, *one, &messages->requests.items[k]);
            continue;
        }
        if (sends)
            HPF_IF_PROFILING(hpf_profile_message(one->size));
        MPI_Start(&messages->requests.items[k]);
    }
}

/* Sends go first, because partners are waiting for them. */
void hpf_messages_start(hpf_messages *messages) {
    HPF_KEEP_ERRNO;
    start_half(messages, true);
    start_half(messages, false);
}

bool hpf_messages_test(hpf_messages *messages) {
    HPF_KEEP_ERRNO;
    int done;
    MPI_Testall((int)messages->requests.count, messages->requests.items, &done, MPI_STATUSES_IGNORE);
    return done;
}

void hpf_messages_wait(hpf_messages *messages) {
    HPF_KEEP_ERRNO;
    HPF_PROFILE_WAIT();
    MPI_Waitall((int)messages->requests.count, messages->requests.items, MPI_STATUSES_IGNORE);
    /* A sender that is far ahead would fill the transport's buffers. */
    while (posts.count > MOST_POSTS)
        free_sent_posts();
}

void hpf_messages_destroy(hpf_messages *messages) {
    if (!messages)
        return;
    HPF_KEEP_ERRNO;
    HPF_EACH(request, &messages->requests)
        if (*request != MPI_REQUEST_NULL)
            MPI_Request_free(request);
    HPF_FREE(&messages->list);
    HPF_FREE(&messages->requests);
    free(messages);
}

void hpf_group_send_receive(const hpf_group *group, int tag, int to, const void *out, size_t out_size,
                            int from, void *in, size_t in_size) {
    HPF_KEEP_ERRNO;
    MPI_Request sent;
    if (to >= 0)
        start_send(hpf_mpi_comm(group), tag, (message){(void *)out, out_size, to, true}, &sent);
    HPF_PROFILE_WAIT();
    if (from >= 0) {
        HPF_MPI_BYTES(in_size);
        MPI_Recv(in, bytes.count, bytes.type, from, tag, hpf_mpi_comm(group), MPI_STATUS_IGNORE);
    }
    if (to >= 0)
        MPI_Wait(&sent, MPI_STATUS_IGNORE);
}

void hpf_group_post(const hpf_group *group, int tag, int to, const void *data, size_t size) {
    HPF_KEEP_ERRNO;
    post_copy(hpf_mpi_comm(group), tag, (message){(void *)data, size, to, true});
}

void hpf_mpi_finish_posts(void) {
    while (posts.count > 0)
        free_sent_posts();
}

int hpf_group_probe(const hpf_group *group, int tag, size_t *size) {
    HPF_KEEP_ERRNO;
    int found;
    MPI_Status status;
    free_sent_posts();
    MPI_Iprobe(MPI_ANY_SOURCE, tag, hpf_mpi_comm(group), &found, &status);
    if (!found)
        return -1;
    MPI_Count bytes;
    MPI_Get_elements_x(&status, MPI_BYTE, &bytes);
    *size = (size_t)bytes;
    return status.MPI_SOURCE;
}

/* A note has no contents but its tag. */
void hpf_group_notify(const hpf_group *group, int note) {
    HPF_KEEP_ERRNO;
    for (int to = 1; to < group->size; to++) {
        MPI_Request request;
        MPI_Isend(NULL, 0, MPI_BYTE, to, note, hpf_mpi_comm(group), &request);
        MPI_Request_free(&request);
    }
}

int hpf_group_take_note(const hpf_group *group) {
    HPF_KEEP_ERRNO;
    int found;
    MPI_Status status;
    MPI_Iprobe(0, MPI_ANY_TAG, hpf_mpi_comm(group), &found, &status);
    if (found)
        MPI_Recv(NULL, 0, MPI_BYTE, 0, status.MPI_TAG, hpf_mpi_comm(group), MPI_STATUS_IGNORE);
    return found ? status.MPI_TAG : 0;
}
