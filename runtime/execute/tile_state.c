/* Each tile starts with an errno of 0. Of those that end with another, the one whose last iteration comes
 * last in the sequential loop counts. */
#include "execute/tile_state.h"
#include "comm/comm.h"
#include "process/parallel.h"
#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    hpf_index when[1 + HPF_MAX_RANK]; /* as for hpf_is_later */
    int error;
} finding;

static _Alignas(128) _Atomic(const hpf_nest *) tracked;
static atomic_bool counts_zero;
static _Alignas(128) finding latest;

static _Thread_local struct {
    bool is_in_nest;
    const hpf_tile *tile; /* if errno is tracked */
    int kept_errno;
    finding latest;
} self;

void hpf_tiles_track_errno(const hpf_nest *nest, bool resets) {
    tracked = nest;
    counts_zero = resets;
}

static void keep_later(finding *best, const finding *other) {
    if (hpf_is_later(other->when, best->when, HPF_MAX_RANK))
        *best = *other;
}

void hpf_tile_end(void) {
    if (!self.is_in_nest)
        hpf_parallel_enter();
    const hpf_tile *tile = self.tile;
    if (!tile)
        return;
    if (errno || counts_zero) {
        const hpf_nest *nest = tracked;
        finding found = {{true}, errno};
        for (int level = 0; level < nest->hpf_depth; level++) {
            const hpf_level *whole = &nest->hpf_levels[level];
            const size_t last = (size_t)tile->hpf_first[level] +
                                (size_t)(tile->hpf_trips[level] - 1) * (size_t)tile->hpf_step[level];
            found.when[1 + level] = (hpf_index)(last - (size_t)whole->hpf_first) / whole->hpf_step;
        }
        keep_later(&self.latest, &found);
    }
    errno = self.kept_errno;
    self.tile = NULL;
}

void hpf_tile_begin(const hpf_tile *next) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    self.is_in_nest = next != NULL;
    if (!next)
        hpf_parallel_report();
    if (!tracked)
        return;
    if (next) {
        self.tile = next;
        self.kept_errno = errno;
        errno = 0;
    } else if (self.latest.when[0]) {
        pthread_mutex_lock(&lock);
        keep_later(&latest, &self.latest);
        pthread_mutex_unlock(&lock);
        self.latest = (finding){0};
    }
}

static void merge_processes(void) {
    const int processes = hpf_process_count();
    if (processes == 1 || hpf_all_min(!latest.when[0]))
        return;
    HPF_AUTO finding *all = hpf_all_gather_each(&latest, sizeof latest);
    latest = all[0];
    for (int p = 1; p < processes; p++)
        keep_later(&latest, &all[p]);
}

bool hpf_tiles_merge_errno(int *error) {
    if (!tracked)
        return false;
    tracked = NULL;
    merge_processes();
    const finding result = latest;
    latest = (finding){0};
    *error = result.error;
    return result.when[0];
}
