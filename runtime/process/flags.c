/* What the program watches, and the flags of a program that watches those. */
#include "process/flags.h"
#include "process/process.h"
#include <fenv.h>

/* What hpf_flags_hold returns has the flags, this bit, and the traps. */
static const hpf_bytes is_held = (hpf_bytes)1 << 31;
enum { TRAPS_SHIFT = 32 };

static int watched;

void hpf_watch(int what) {
    watched |= what;
    if (what & HPF_WATCH_STACK_LIMIT)
        hpf_stacks_widen(true);
}

int hpf_watches(int any_of) { return watched & any_of; }

hpf_bytes hpf_flags_hold(void) {
    if (!(watched & HPF_WATCH_FLAGS))
        return 0;
    const int traps = fegetexcept() & FE_ALL_EXCEPT;
    if (traps)
        fedisableexcept(traps);
    return (hpf_bytes)traps << TRAPS_SHIFT | is_held | (hpf_bytes)fetestexcept(FE_ALL_EXCEPT);
}

void hpf_flags_release(hpf_bytes held, const void *result) {
    (void)result;
    const int own = fetestexcept(FE_ALL_EXCEPT & ~(int)(held % is_held)), traps = (int)(held >> TRAPS_SHIFT);
    if (own)
        feclearexcept(own);
    if (traps)
        feenableexcept(traps);
}
