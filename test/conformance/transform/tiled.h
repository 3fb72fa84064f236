/* For cases that must be tiled in time although their arrays are small. */
#include <stdio.h>
#include <stdlib.h>

#ifdef __HPF__
#include <hpf.h>
long hpf_chain_early_iterations(void);
#endif

static void shrink_cache(void) { setenv("HPF_CACHE_SIZE", "256", 1); }

/* Prints whether any iteration has run early since the last call. With one processor, the build may be
 * serial. */
static inline void report_tiles(const char *name, double checksum) {
    int tiled = 1;
#ifdef __HPF__
    static long before;
    long most = 0;
#pragma hpf independent reduction(max : most)
    for (int k = 0; k < 64; k++) {
        long early = hpf_chain_early_iterations();
        most = early > most ? early : most;
    }
    tiled = most > before || hpf_number_of_processors() == 1;
    before = most;
#endif
    printf("%s %a %s\n", name, checksum, tiled ? "tiled" : "not tiled");
}
