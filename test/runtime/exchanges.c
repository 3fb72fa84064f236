// A schedule delivers its pieces run after run on changing bases, and carries stores back to their owners.
// LAYOUTS: serial mpi:2 mpi:3
#include "check.h"
#include "comm/comm.h"
#include "comm/schedule.h"

enum { SOURCE, WINDOW, COUNT = 8, MOST_PROCESSES = 3, SWAPS = 9 };

static hpf_piece piece_of(int window, hpf_index start, hpf_index step, hpf_index count) {
    hpf_piece piece = {.window = window, .element = sizeof(int), .rank = 1};
    hpf_runs_append(&piece.axes[0], (hpf_run){0, 1, count, start, step});
    return piece;
}

/* Everyone gathers every step-th element of everyone's source, in one piece or, with `split`, from two. */
static hpf_schedule gather_schedule(hpf_index step, bool split) {
    hpf_schedule schedule = {0};
    for (int p = hpf_process_count() - 1; p >= 0; p--) {
        hpf_index head = split ? 3 : 0;
        hpf_piece pieces[] = {piece_of(SOURCE, 0, step, head),
                              piece_of(SOURCE, head * step, step, COUNT - head),
                              piece_of(WINDOW, p * COUNT, 1, COUNT)};
        hpf_schedule_send(&schedule, p, &pieces[0]);
        hpf_schedule_send(&schedule, p, &pieces[1]);
        hpf_schedule_receive(&schedule, p, &pieces[2]);
    }
    return schedule;
}

static int value_of(int process, int round, hpf_index k) { return 1000 * round + 100 * process + (int)k; }

static void check_forwards(hpf_schedule *schedule, hpf_index step) {
    int sources[SWAPS][2 * COUNT], windows[SWAPS][MOST_PROCESSES][COUNT];
    for (int round = 0; round < 40; round++) {
        int set = round % (round < 20 ? 2 : SWAPS);
        bool sources_change = round % 3 == 0;
        char *const bases[] = {(char *)sources[set], (char *)windows[set]};
        for (int k = 0; k < 2 * COUNT; k++)
            sources[set][k] = value_of(hpf_process_rank(), round, k);
        hpf_schedule_begin(schedule, bases, sources_change ? HPF_SOURCES_CHANGE : HPF_SOURCES_STAY);
        for (int k = 0; sources_change && k < 2 * COUNT; k++)
            sources[set][k] = -1;
        while (round % 2 && !hpf_schedule_test(schedule))
            continue;
        hpf_schedule_end(schedule);
        for (int p = 0; p < hpf_process_count(); p++)
            for (int k = 0; k < COUNT; k++)
                CHECK(windows[set][p][k] == value_of(p, round, k * step));
    }
}

/* Process p stores to element p of every source, and each owner to its last one. */
static void check_changes(hpf_schedule *schedule, hpf_index step) {
    int source[2 * COUNT], window[MOST_PROCESSES][COUNT], me = hpf_process_rank();
    char *const bases[] = {(char *)source, (char *)window};
    for (int k = 0; k < 2 * COUNT; k++)
        source[k] = 77;
    hpf_schedule_begin(schedule, bases, HPF_CHANGES_RETURN);
    hpf_schedule_end(schedule);
    for (int p = 0; p < hpf_process_count(); p++)
        window[p][me] = -me - 1;
    source[(COUNT - 1) * step] = 5;
    hpf_schedule_return(schedule, bases, HPF_STORE_CHANGES);
    for (int k = 0; k < COUNT; k++)
        CHECK(source[k * step] == (k < hpf_process_count() ? -k - 1 : k == COUNT - 1 ? 5 : 77));
}

static void check_return_all(hpf_index step) {
    int count = hpf_process_count(), me = hpf_process_rank(), source[2 * COUNT] = {0}, window[COUNT];
    hpf_schedule schedule = {0};
    hpf_piece out = piece_of(SOURCE, 0, step, COUNT), in = piece_of(WINDOW, 0, 1, COUNT);
    hpf_schedule_send(&schedule, (me + 1) % count, &out);
    hpf_schedule_receive(&schedule, (me + count - 1) % count, &in);
    for (int k = 0; k < COUNT; k++)
        window[k] = value_of(me, 1, k);
    hpf_schedule_return(&schedule, (char *[]){(char *)source, (char *)window}, HPF_STORE_ALL);
    for (int k = 0; k < COUNT; k++)
        CHECK(source[k * step] == value_of((me + 1) % count, 1, k));
    hpf_schedule_destroy(&schedule);
}

/* Everyone has two indexed pieces of everyone's source, which share element 5. */
static void check_indexed(void) {
    enum { INT = sizeof(int), NAMED = 5 };
    const int count = hpf_process_count(), me = hpf_process_rank(), named[NAMED] = {5, 1, 2, 7, 5};
    int source[COUNT], window[MOST_PROCESSES][NAMED];
    char *const bases[] = {(char *)source, (char *)window};
    hpf_schedule schedule = {0};
    for (int p = 0; p < count; p++) {
        hpf_piece piece = {.window = SOURCE};
        for (int k = 0; k < NAMED; k++) {
            HPF_PUSH(&piece.stretches,
                     (hpf_range){(hpf_index)named[k] * INT, ((hpf_index)named[k] + 1) * INT});
            if (k == 2 || k == NAMED - 1)
                hpf_schedule_send(&schedule, p, &piece);
        }
        piece = piece_of(WINDOW, (hpf_index)p * NAMED, 1, NAMED);
        hpf_schedule_receive(&schedule, p, &piece);
    }
    for (int k = 0; k < COUNT; k++)
        source[k] = value_of(me, 0, k);
    hpf_schedule_begin(&schedule, bases, HPF_CHANGES_RETURN);
    hpf_schedule_end(&schedule);
    for (int p = 0; p < count; p++) {
        for (int k = 0; k < NAMED; k++)
            CHECK(window[p][k] == value_of(p, 0, named[k]));
        window[p][3] = -7; /* the same store by every process */
    }
    hpf_schedule_return(&schedule, bases, HPF_STORE_CHANGES);
    for (int k = 0; k < COUNT; k++)
        CHECK(source[k] == (k == 7 ? -7 : value_of(me, 0, k)));

    memset(source, 0, sizeof source);
    hpf_fill(window, sizeof window, &(int){me + 1}, INT);
    hpf_schedule_return(&schedule, bases, HPF_COMBINE);
    void *into, *from;
    int pairs = 0;
    for (size_t size; (size = hpf_schedule_next_pair(&schedule, &into, &from)); pairs++)
        for (size_t k = 0; k < size / INT; k++) {
            CHECK(((int *)from)[k] == pairs / 2 + 1);
            ((int *)into)[k] += ((int *)from)[k];
        }
    const int sum = count * (count + 1) / 2;
    CHECK(pairs == 2 * count && hpf_schedule_next_pair(&schedule, &into, &from) == 0);
    CHECK(source[0] == 0 && source[1] == sum && source[2] == sum && source[5] == 2 * sum && source[7] == sum);
    hpf_schedule_destroy(&schedule);
}

int main(void) {
    test_start();
    check_indexed();
    for (int variant = 0; variant < 4; variant++) {
        hpf_index step = 1 + variant % 2;
        hpf_schedule schedule = gather_schedule(step, variant >= 2);
        check_forwards(&schedule, step);
        check_changes(&schedule, step);
        check_forwards(&schedule, step);
        hpf_schedule_destroy(&schedule);
        check_return_all(step);
    }
    return 0;
}
