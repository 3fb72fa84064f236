/* Finding addresses that no process uses.
 *
 * No fixed range would do: the size of the address space depends on the kernel (39 to 48 bits on arm64),
 * where Linux maps memory depends on `ulimit -s` and on settings, and each sanitizer takes ranges of its own.
 */
#include "array/create.h"

enum { SLOT_BITS = 32, SLOTS = 1 << (HPF_ADDRESS_BITS - SLOT_BITS) };

static void mark(uint8_t used[], size_t begin, size_t end) {
    for (size_t slot = begin; slot < end && slot < SLOTS; slot++)
        used[slot / 8] |= 1 << slot % 8;
}

/* The stack is the last of a process's own mappings, so the addresses above may not exist. */
static void mark_used(uint8_t used[]) {
    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps)
        hpf_fail_alone(NULL, "cannot read /proc/self/maps, to place the mapped arrays: %s", strerror(errno));
    HPF_AUTO char *line = NULL;
    size_t capacity = 0, last = 0;
    while (getline(&line, &capacity, maps) > 0) {
        char *dash;
        const uintptr_t begin = strtoull(line, &dash, 16), end = strtoull(dash + 1, NULL, 16);
        if ((intptr_t)begin < 0) /* the kernel's */
            continue;
        last = (end - 1) >> SLOT_BITS;
        mark(used, begin >> SLOT_BITS, last + 1);
    }
    fclose(maps);
    mark(used, 0, 1);
    mark(used, last, SLOTS);
}

hpf_range hpf_vacancy_find(void) {
    uint8_t used[SLOTS / 8] = {0};
    mark_used(used);
    hpf_all_or(used, sizeof used);
    size_t longest = 0, end = 0;
    for (size_t slot = 0, run = 0; slot < SLOTS; slot++) {
        run = used[slot / 8] >> slot % 8 & 1 ? 0 : run + 1;
        if (run > longest) {
            longest = run;
            end = slot + 1;
        }
    }
    if (longest == 0)
        hpf_fail(NULL, "the processes have no free addresses in common for the mapped arrays");
    return (hpf_range){(hpf_index)(end - longest) << SLOT_BITS, (hpf_index)end << SLOT_BITS};
}
