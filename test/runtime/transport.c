/* Messages and collectives deliver their bytes, in order, and leave errno alone. */
// LAYOUTS: mpi:1 mpi:3 hybrid:2x2
#include "check.h"
#include "comm/comm.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static int rank, count, next, previous;

/* A small and a large message to one partner take different paths, and must not overtake each other. */
static void test_persistent_messages(void) {
    static char small[2][8], large[2][100000];
    hpf_messages *messages = hpf_messages_create(&hpf_world, HPF_CHANNEL_SCHEDULE);
    hpf_messages_add(messages, true, next, large[0], sizeof large[0]);
    hpf_messages_add(messages, false, previous, large[1], sizeof large[1]);
    hpf_messages_add(messages, true, next, small[0], sizeof small[0]);
    hpf_messages_add(messages, false, previous, small[1], sizeof small[1]);
    for (int round = 0; round < 4; round++) {
        memset(large[0], rank + round, sizeof large[0]);
        memset(small[0], rank + 2 * round, sizeof small[0]);
        hpf_messages_start(messages);
        while (round % 2 && !hpf_messages_test(messages))
            continue;
        hpf_messages_wait(messages);
        CHECK(large[1][sizeof large[1] - 1] == previous + round && small[1][7] == previous + 2 * round);
    }
    hpf_messages_destroy(messages);
}

static void test_posts(void) {
    static char data[50000];
    const size_t sizes[] = {sizeof data, 0, 3};
    for (int k = 0; k < 3; k++) {
        memset(data, k + 1, sizeof data);
        hpf_group_post(&hpf_world, HPF_CHANNEL_REQUEST, next, data, sizes[k]);
    }
    for (int k = 0; k < 3; k++) {
        int from;
        size_t size;
        while ((from = hpf_group_probe(&hpf_world, HPF_CHANNEL_REQUEST, &size)) < 0)
            continue;
        CHECK(from == previous && size == sizes[k]);
        hpf_group_send_receive(&hpf_world, HPF_CHANNEL_REQUEST, -1, NULL, 0, from, data, size);
        CHECK(size == 0 || data[size - 1] == k + 1);
    }
}

static void test_collectives(void) {
    int value = rank;
    hpf_broadcast(&value, sizeof value, count - 1);
    CHECK(value == count - 1 && hpf_all_min(7 - rank) == 8 - count);

    uint64_t bits = 1U << rank, later = bits;
    hpf_all_or(&bits, sizeof bits);
    hpf_all_or_start(&later);
    while (!hpf_all_or_test())
        continue;
    CHECK(bits == (1U << count) - 1 && later == bits);

    size_t sizes[] = {2, 0, 3}, offsets[] = {4, 0, 1}, out[3], in[3];
    char all[6] = {0};
    memset(all + offsets[rank], rank + 1, sizes[rank]);
    hpf_all_gather(all, sizes, offsets);
    CHECK(all[5] == 1 && all[0] == 0 && all[3] == (count > 2 ? 3 : 0));

    for (int p = 0; p < count; p++)
        out[p] = 10 * (size_t)rank + p;
    hpf_group_transpose(&hpf_world, out, in);
    CHECK(in[next] == 10 * (size_t)next + rank);
}

/* A message in one group does not match a receive in another. */
static void test_groups(void) {
    hpf_group copy = hpf_group_create(&hpf_world, false);
    CHECK(copy.rank == rank && copy.size == count);
    int received = -1;
    hpf_group_post(&copy, HPF_CHANNEL_REPLY, next, &(int){1}, sizeof(int));
    hpf_group_send_receive(&hpf_world, HPF_CHANNEL_REPLY, next, &(int){2}, sizeof(int), previous, &received,
                           sizeof received);
    CHECK(received == 2);
    hpf_group_send_receive(&copy, HPF_CHANNEL_REPLY, -1, NULL, 0, previous, &received, sizeof received);
    CHECK(received == 1);
    hpf_group_destroy(&copy);
}

/* Process p sends (p + q) % 3 numbers to process q. */
static void test_all_to_all(void) {
    const int numbers[] = {rank, rank};
    hpf_all_to_all all = {0};
    for (int q = 0; q < count; q++)
        hpf_all_to_all_add(&all, numbers, (size_t)(rank + q) % 3 * sizeof(int));
    hpf_all_to_all_start(&all);
    for (int p = count - 1; p >= 0; p--) {
        const int *arrived = hpf_all_to_all_take(&all, p, NULL), length = (rank + p) % 3;
        CHECK(all.in.items[p] == length * sizeof(int) && (length == 0 || arrived[length - 1] == p));
    }
    hpf_all_to_all_end(&all);
}

int main(void) {
    test_start();
    hpf_world_open_to_program(); /* a job of one process would not start MPI */
    rank = hpf_process_rank();
    count = hpf_process_count();
    next = (rank + 1) % count;
    previous = (rank + count - 1) % count;
    errno = EDOM;
    int received = -1;
    hpf_group_send_receive(&hpf_world, HPF_CHANNEL_MERGE, next, &rank, sizeof rank, previous, &received,
                           sizeof received);
    CHECK(received == previous);
    test_persistent_messages();
    test_posts();
    test_collectives();
    test_groups();
    test_all_to_all();
    CHECK(errno == EDOM);
    return 0;
}
