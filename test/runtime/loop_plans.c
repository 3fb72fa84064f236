/* Plans, posing as each of many processes: against brute force, and among a million. */
#include "loop/plan.h"
#include "random_nests.h"
#include <string.h>

enum { MOST_PROCESSES = 40, MOST_ITERATIONS = 1024 };

static array_shape shapes[ARRAYS];
static hpf_array arrays[ARRAYS];
static nest_model n;

static hpf_plan *plan_for(const hpf_nest *nest, const view_model models[], int processes) {
    hpf_target targets[VIEWS];
    for (int v = 0; v < nest->hpf_view_count; v++) {
        targets[v] =
            (hpf_target){.array = &arrays[models[v].array], .offset = models[v].root, .usable = true};
        while (models[targets[v].twin].array != models[v].array)
            targets[v].twin++;
    }
    return hpf_plan_create(nest, targets, nest->hpf_home_count > 0 ? nest->hpf_homes[0] : -1, processes,
                           true);
}

static hpf_schedule schedule_of(const hpf_plan *plan, int process) {
    static const hpf_index strides[HPF_MAX_RANK] = {1000000, 1000, 1};
    hpf_schedule schedule = {0};
    for (hpf_index round = 0; round < plan->rounds; round++)
        for (int u = 0; u < hpf_plan_use_count(plan); u++)
            if (hpf_plan_use(plan, u)->place > HPF_LOCAL)
                hpf_use_schedule(hpf_plan_use(plan, u),
                                 &(hpf_endpoint){&schedule, process, round, 0, 1, strides});
    return schedule;
}

static size_t bytes_with(const hpf_transfer transfers[], size_t count, int partner) {
    for (size_t k = 0; k < count; k++)
        if (transfers[k].partner == partner)
            return transfers[k].size;
    return 0;
}

static int owner_at(int a, hpf_index element) {
    hpf_index index[HPF_MAX_RANK];
    element_at(arrays[a].layout, element, index);
    return hpf_layout_owner(arrays[a].layout, index);
}

static bool is_exact(const hpf_view *view) {
    for (const hpf_subscript *s = view->hpf_subscripts; s < view->hpf_subscripts + view->hpf_rank; s++)
        if (s->hpf_low != s->hpf_high)
            return false;
    return true;
}

typedef struct {
    const hpf_plan *plan;
    const hpf_part *part;
    const hpf_schedule *schedule;
    int process;
    char *runs; /* how often each iteration has run */
} observer;

/* The home is owned, a local view is owned, and whatever else is named is received from its owner. */
static void check_iteration(const observer *o, hpf_index iteration) {
    o->runs[iteration]++;
    for (int v = 0; v < n.nest.hpf_view_count && o->part->counted; v++)
        for (int r = 0; r < n.views[v].hpf_references; r++) {
            hpf_index values[RANK], element = element_named(&n, shapes, v, r, iteration, values);
            int owner = element < 0 ? o->process : owner_at(n.models[v].array, element);
            const hpf_use *use = &o->part->uses[v];
            bool is_home =
                n.nest.hpf_home_count > 0 && v == n.homes[0] && r == 0 && is_exact(&n.views[v]) && !use->flat;
            for (int dim = 0; is_home && dim < use->layout->rank; dim++)
                is_home = !o->part->home.shared[dim];
            if (is_home || use->place == HPF_LOCAL)
                CHECK(owner == o->process);
            else if (owner != o->process && !use->collective)
                CHECK(bytes_with(o->schedule->receives.items, o->schedule->receives.count, owner) > 0);
        }
}

static void check_trips(const observer *o, const hpf_trips *trips, int level, hpf_index outer) {
    if (level == o->plan->depth) {
        check_iteration(o, outer);
        return;
    }
    CHECK(level < RANK);
    for (size_t k = 0; k < trips->levels[level].count; k++) {
        hpf_run run = trips->levels[level].items[k];
        for (hpf_index t = 0; t < run.count; t++)
            check_trips(o, trips, level + 1, outer * n.levels[level].hpf_trips + run.first + t * run.step);
    }
}

static void check_plan(int processes) {
    hpf_plan *plan = plan_for(&n.nest, n.models, processes);
    hpf_schedule schedules[MOST_PROCESSES];
    char runs[MOST_ITERATIONS] = {0};
    for (int p = 0; p < processes; p++) {
        schedules[p] = schedule_of(plan, p);
        hpf_plan_share(plan, p, 2, 0);
        for (const hpf_worklist *work = plan->work; work < plan->work + 2; work++)
            for (const hpf_block *block = work->items; block < work->items + work->count; block++)
                check_trips(&(observer){plan, block->part, &schedules[p], p, runs}, &block->trips, 0, 0);
    }
    for (hpf_index iteration = 0; iteration < n.iterations; iteration++)
        CHECK(runs[iteration] == 1);
    for (int p = 0; p < processes; p++)
        for (int q = 0; q < processes; q++)
            CHECK(bytes_with(schedules[p].sends.items, schedules[p].sends.count, q) ==
                  bytes_with(schedules[q].receives.items, schedules[q].receives.count, p));
    for (int p = 0; p < processes; p++)
        hpf_schedule_destroy(&schedules[p]);
    hpf_plan_destroy(plan);
}

static void check_random_plans(void) {
    static model mapping;
    int processes = (int)(one_in(3) ? pick(1, MOST_PROCESSES) : pick(2, 8));
    pick_shapes(shapes);
    for (int a = 0; a < ARRAYS; a++) {
        if (a == 0 ||
            memcmp(shapes[a].extents, shapes[a - 1].extents, (size_t)shapes[a].rank * sizeof(hpf_index)) !=
                0 ||
            shapes[a].rank != shapes[a - 1].rank || one_in(4))
            pick_model(&mapping, shapes[a].rank, shapes[a].extents);
        arrays[a] = (hpf_array){.size = 1, .element = sizeof(long), .layout = layout_of(&mapping, processes)};
    }
    for (int nests = 0; nests < 4; nests++) {
        pick_nest(&n, shapes);
        for (int v = 0; v < n.nest.hpf_view_count; v++) {
            n.views[v].hpf_root = arrays;
            n.views[v].hpf_flags |= HPF_GUARDED;
        }
        check_plan(processes);
    }
    for (int a = 0; a < ARRAYS; a++)
        hpf_layout_release(arrays[a].layout);
}

enum { MILLION = 1000000, SIDE = 8 * MILLION, MIDDLE = MILLION / 2 + 500 };

/* a[i][j] = f(b[...]) over the whole of two square arrays. Checks the other partners of one process. */
static void check_among_a_million(const hpf_format formats[], hpf_view read, int process, size_t partners,
                                  size_t bytes) {
    const hpf_subscript same[] = {{.hpf_stride = SIDE, .hpf_scale = 1},
                                  {.hpf_stride = 1, .hpf_level = 1, .hpf_scale = 1}};
    const hpf_layout *layout =
        hpf_layout_distribute(2, (hpf_index[]){SIDE, SIDE}, formats, &(hpf_arrangement){0}, MILLION);
    arrays[0] = arrays[1] = (hpf_array){.size = 1, .element = 1, .layout = layout};
    read.hpf_root = arrays;
    read.hpf_element = 1;
    read.hpf_flags = HPF_READS | HPF_GUARDED;
    read.hpf_rank = 2;
    read.hpf_subscripts = read.hpf_subscripts ? read.hpf_subscripts : same;
    const hpf_view views[] = {{arrays, 1, HPF_WRITES, 2, same, 1, NULL}, read};
    const hpf_level levels[] = {{0, 1, SIDE, 0}, {0, 1, SIDE, 0}};
    const hpf_nest nest = {NULL, HPF_USES_VIEWS, 2, levels, 2, views, 1, .hpf_homes = (int[]){0}};
    hpf_plan *plan = plan_for(&nest, (view_model[]){{.array = 0}, {.array = 1}}, MILLION);
    CHECK(!plan->serves);
    hpf_plan_share(plan, process, 1, 0);
    hpf_schedule schedule = schedule_of(plan, process);
    CHECK(schedule.sends.count == partners && schedule.receives.count == partners);
    for (size_t k = 0; k < partners; k++)
        CHECK(schedule.sends.items[k].size == bytes && schedule.receives.items[k].size == bytes);
    hpf_schedule_destroy(&schedule);
    hpf_plan_destroy(plan);
    hpf_layout_release(layout);
}

static void check_a_million(void) {
    const hpf_format rows[] = {{.hpf_kind = HPF_BLOCK}, {.hpf_kind = HPF_WHOLE}};
    const hpf_format tiles[] = {{.hpf_kind = HPF_BLOCK}, {.hpf_kind = HPF_BLOCK}};
    const hpf_format cycles[] = {{.hpf_kind = HPF_CYCLIC}, {.hpf_kind = HPF_WHOLE}};
    const hpf_view cross = {.hpf_references = 4, .hpf_offsets = (hpf_index[]){-1, 0, 1, 0, 0, -1, 0, 1}};
    check_among_a_million(rows, cross, MIDDLE, 2, SIDE);
    check_among_a_million(tiles, cross, MIDDLE, 4, SIDE / 1000);

    hpf_subscript s[] = {{.hpf_stride = SIDE, .hpf_scale = 1, .hpf_low = 1, .hpf_high = 1},
                         {.hpf_stride = 1, .hpf_level = 1, .hpf_scale = 1}};
    const hpf_view one = {.hpf_references = 1, .hpf_subscripts = s};
    check_among_a_million(cycles, one, MIDDLE, 1, (size_t)8 * SIDE);
    s[0].hpf_flags = HPF_MODULO;
    s[0].hpf_modulus = SIDE;
    check_among_a_million(rows, one, 0, 1, SIDE);
    check_among_a_million(rows, one, MILLION - 1, 1, SIDE);
    s[0] = (hpf_subscript){.hpf_stride = SIDE, .hpf_level = 1, .hpf_scale = 1};
    s[1].hpf_level = 0;
    check_among_a_million(tiles, one, 7, 1, (size_t)SIDE / 1000 * SIDE / 1000);
}

/* Threads get each trip of an uneven loop once, and equal parts of a triangle. */
static void check_uneven_work(int threads) {
    enum { TRIPS = 1001 };
    const hpf_level level = {0, 1, TRIPS, HPF_LESS | HPF_DENSE | HPF_MOVABLE | HPF_UNEVEN};
    const hpf_nest nest = {.hpf_depth = 1, .hpf_levels = &level};
    hpf_plan *plan = hpf_plan_create(&nest, NULL, -1, threads, false);
    hpf_plan_share(plan, 0, threads, 0);
    int runs[TRIPS] = {0};
    for (int thread = 0; thread < threads; thread++) {
        hpf_index work = 0;
        HPF_EACH(block, &plan->work[thread])
            HPF_EACH(run, &block->trips.levels[0])
                for (hpf_index trip = run->first; trip < run->first + run->count; trip++) {
                    runs[trip]++;
                    work += trip;
                }
        CHECK(work * threads < TRIPS * TRIPS / 2 * 21 / 20);
    }
    for (int trip = 0; trip < TRIPS; trip++)
        CHECK(runs[trip] == 1);
    hpf_plan_destroy(plan);
}

int main(void) {
    test_start();
    for (int trial = 0; trial < 1500; trial++)
        check_random_plans();
    check_a_million();
    for (int threads = 2; threads <= 5; threads++)
        check_uneven_work(threads);
    return 0;
}
