/* Reading and setting the hidden states of glibc's generators. */
#include "comm/comm.h"
#include "io/io.h"

enum { LARGEST_STATE = 256 };

/* Once another state is in use, glibc keeps the kind of generator and its position in the first word. */
static size_t size_of_state(const char *state) {
    static const size_t sizes[] = {8, 32, 64, 128, LARGEST_STATE};
    uint32_t first;
    memcpy(&first, state, sizeof first);
    return sizes[first % (sizeof sizes / sizeof *sizes)];
}

/* The state, the multiplier and the addend, as lcong48 takes them. Steps from 0 and 1 show the last two. */
static void read_congruential(unsigned short words[7]) {
    unsigned short from_zero[3] = {0}, from_one[3] = {1};
    (void)nrand48(from_zero);
    (void)nrand48(from_one);
    const uint64_t multiplier =
        ((uint64_t)from_one[2] << 32 | (uint64_t)from_one[1] << 16 | from_one[0]) - from_zero[0];
    memcpy(words, seed48(words), 3 * sizeof *words);
    for (int k = 0; k < 3; k++)
        words[3 + k] = (unsigned short)(multiplier >> 16 * k);
    words[6] = from_zero[0];
}

void hpf_generators_share(void) {
    static int32_t stand_in[2];
    struct {
        char additive[LARGEST_STATE];
        unsigned short congruential[7];
    } shared = {0};
    char *state = initstate(1, (char *)stand_in, sizeof stand_in);
    memcpy(shared.additive, state, size_of_state(state));
    read_congruential(shared.congruential);
    hpf_broadcast(&shared, sizeof shared, 0);
    if (size_of_state(shared.additive) == size_of_state(state))
        memcpy(state, shared.additive, size_of_state(state));
    setstate(state);
    lcong48(shared.congruential);
}
