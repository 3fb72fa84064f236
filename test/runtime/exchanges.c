// An exchange delivers its pieces run after run on changing bases, and carries stores back to their owners.
// LAYOUTS: serial mpi:2 mpi:3
#include "check.h"
#include "transport/exchange.h"
#include "transport/transport.h"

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

static void check_forwards(hpf_exchange *exchange, hpf_index step) {
    int sources[SWAPS][2 * COUNT], windows[SWAPS][MOST_PROCESSES][COUNT];
    for (int round = 0; round < 40; round++) {
        int set = round % (round < 20 ? 2 : SWAPS);
        bool sources_change = round % 3 == 0;
        char *const bases[] = {(char *)sources[set], (char *)windows[set]};
        for (int k = 0; k < 2 * COUNT; k++)
            sources[set][k] = value_of(hpf_process_rank(), round, k);
        hpf_exchange_begin(exchange, bases, sources_change);
        for (int k = 0; sources_change && k < 2 * COUNT; k++)
            sources[set][k] = -1;
        while (round % 2 && !hpf_exchange_test(exchange))
            continue;
        hpf_exchange_end(exchange);
        for (int p = 0; p < hpf_process_count(); p++)
            for (int k = 0; k < COUNT; k++)
                CHECK(windows[set][p][k] == value_of(p, round, k * step));
    }
}

/* Process p stores to element p of every source, and each owner to its last one. */
static void check_changes(hpf_exchange *exchange, hpf_index step) {
    int source[2 * COUNT], window[MOST_PROCESSES][COUNT], me = hpf_process_rank();
    char *const bases[] = {(char *)source, (char *)window};
    for (int k = 0; k < 2 * COUNT; k++)
        source[k] = 77;
    hpf_exchange_begin(exchange, bases, false);
    hpf_exchange_end(exchange);
    hpf_exchange_remember(exchange, bases);
    for (int p = 0; p < hpf_process_count(); p++)
        window[p][me] = -me - 1;
    source[(COUNT - 1) * step] = 5;
    hpf_exchange_return_changes(exchange, bases);
    for (int k = 0; k < COUNT; k++)
        CHECK(source[k * step] == (k < hpf_process_count() ? -k - 1 : k == COUNT - 1 ? 5 : 77));
}

static void check_return_all(hpf_index step) {
    int count = hpf_process_count(), me = hpf_process_rank(), source[2 * COUNT] = {0}, window[COUNT];
    hpf_schedule schedule = {0};
    hpf_piece out = piece_of(SOURCE, 0, step, COUNT), in = piece_of(WINDOW, 0, 1, COUNT);
    hpf_schedule_send(&schedule, (me + 1) % count, &out);
    hpf_schedule_receive(&schedule, (me + count - 1) % count, &in);
    hpf_exchange *exchange = hpf_exchange_create(&schedule);
    for (int k = 0; k < COUNT; k++)
        window[k] = value_of(me, 1, k);
    hpf_exchange_return_all(exchange, (char *[]){(char *)source, (char *)window});
    for (int k = 0; k < COUNT; k++)
        CHECK(source[k * step] == value_of((me + 1) % count, 1, k));
    hpf_exchange_destroy(exchange);
    hpf_schedule_destroy(&schedule);
}

int main(void) {
    test_start();
    for (int variant = 0; variant < 4; variant++) {
        hpf_index step = 1 + variant % 2;
        hpf_schedule schedule = gather_schedule(step, variant >= 2);
        hpf_exchange *exchange = hpf_exchange_create(&schedule);
        check_forwards(exchange, step);
        check_changes(exchange, step);
        check_forwards(exchange, step);
        hpf_exchange_destroy(exchange);
        hpf_schedule_destroy(&schedule);
        check_return_all(step);
    }
    return 0;
}
