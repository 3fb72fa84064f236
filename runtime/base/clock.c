/* Reading the time, and letting it pass. */
#include "base/base.h"
#include <time.h>

int64_t hpf_nanoseconds_on(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

double hpf_seconds_on(clockid_t clock) { return 1e-9 * (double)hpf_nanoseconds_on(clock); }

long hpf_milliseconds(void) { return hpf_nanoseconds_on(CLOCK_MONOTONIC) / 1000000; }

void hpf_pause(long milliseconds) {
    struct timespec left = {milliseconds / 1000, milliseconds % 1000 * 1000000};
    while (nanosleep(&left, &left) != 0)
        continue;
}
