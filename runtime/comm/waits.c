/* One counter for each direction. */
#include "comm/waits.h"

static uint64_t for_earlier, for_later;

void hpf_waits_note(int whom) {
    for_earlier += (whom & HPF_FOR_EARLIER) != 0;
    for_later += (whom & HPF_FOR_LATER) != 0;
}

uint64_t hpf_waits_count(int whom) { return whom == HPF_FOR_EARLIER ? for_earlier : for_later; }
