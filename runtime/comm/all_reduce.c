/* A short buffer goes by recursive doubling, with the lower ranks on the left. A long one is halved in each
 * step, so that one process finishes each piece, and the pieces then retrace those steps (Rabenseifner).
 *
 * If the number of processes is not a power of two, the first few pair up beforehand: the odd one of a pair
 * hands in its buffer, sits out the steps, and is told the outcome. */
#include "comm/comm.h"

/* Below this, twice the messages cost more than the bytes that they save. */
enum { LONG_BUFFER = 32 << 10 };

typedef struct {
    size_t begin, end;
} piece;

/* The processes that take part in the steps are numbered from 0 to this, a power of two. */
static int member_count(const hpf_all_reduce *all) {
    return 1 << (31 - __builtin_clz((unsigned)all->processes));
}

static int pair_count(const hpf_all_reduce *all) { return all->processes - member_count(all); }

static int own_number(const hpf_all_reduce *all) {
    return all->process < 2 * pair_count(all) ? all->process / 2 : all->process - pair_count(all);
}

static int process_of(const hpf_all_reduce *all, int number) {
    return number < pair_count(all) ? 2 * number : number + pair_count(all);
}

static bool is_halved(const hpf_all_reduce *all) { return all->grain > 0 && all->size >= LONG_BUFFER; }

/* What a member is responsible for after the step over `distance`. Only one piece begins at 0. */
static piece piece_after(const hpf_all_reduce *all, int number, int distance) {
    if (!is_halved(all))
        return (piece){0, all->size};
    size_t first = 0, last = (all->size + all->grain - 1) / all->grain;
    for (int bit = 1; bit <= distance; bit *= 2)
        *(number & bit ? &first : &last) = (first + last + 1) / 2;
    const size_t begin = first * all->grain, end = last * all->grain;
    return (piece){hpf_least(begin, all->size), hpf_least(end, all->size)};
}

static void trade(const hpf_all_reduce *all, int partner, piece out, char *buffer, piece in) {
    hpf_group_send_receive(&hpf_world, HPF_CHANNEL_MERGE, partner, all->result + out.begin,
                           out.end - out.begin, partner, buffer + in.begin, in.end - in.begin);
}

static void take_step(hpf_all_reduce *all) {
    const int self = own_number(all), other = self ^ all->distance;
    const piece kept = piece_after(all, self, all->distance);
    trade(all, process_of(all, other), piece_after(all, other, all->distance), all->spare, kept);
    if (other < self && !is_halved(all)) {
        char *left = all->spare;
        all->spare = all->result;
        all->result = left;
    }
    all->begin = kept.begin;
    all->end = kept.end;
    all->distance *= 2;
}

static void gather_pieces(const hpf_all_reduce *all) {
    const int self = own_number(all);
    for (int distance = member_count(all) / 2; distance > 0; distance /= 2)
        trade(all, process_of(all, self ^ distance), piece_after(all, self, distance), all->result,
              piece_after(all, self ^ distance, distance));
}

bool hpf_all_reduce_next(hpf_all_reduce *all) {
    const int self = all->process;
    const bool is_paired = self < 2 * pair_count(all);
    if (all->distance == 0) {
        all->distance = 1;
        if (is_paired && self % 2 == 1) {
            hpf_pass(self, self - 1, all->result, all->size);
            hpf_pass(self - 1, self, all->result, all->size);
            return false;
        }
        if (is_paired) {
            hpf_pass(self + 1, self, all->spare, all->size);
            all->begin = 0;
            all->end = all->size;
            return true;
        }
    }
    if (all->distance < member_count(all)) {
        take_step(all);
        return true;
    }
    if (is_halved(all))
        gather_pieces(all);
    if (is_paired)
        hpf_pass(self, self + 1, all->result, all->size);
    return false;
}
