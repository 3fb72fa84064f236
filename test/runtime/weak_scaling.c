/* A stencil's layout, plan and schedule take the same memory among a million processes as among 16.
 * With an argument, this prints how long they take to make. */
#include "check.h"
#include "layout/create.h"
#include "loop/plan.h"
#include <malloc.h>
#include <time.h>

enum { BLOCK = 1000, REPEATS = 2000 };

static size_t heap_in_use(void) {
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* Poses as a process inside a square grid. Returns the bytes that it holds meanwhile. */
static size_t plan_stencil(int side) {
    const hpf_index n = (hpf_index)side * BLOCK;
    const int process = side / 2 * side + side / 2;
    const size_t before = heap_in_use();
    const hpf_format blocks[] = {{.hpf_kind = HPF_BLOCK}, {.hpf_kind = HPF_BLOCK}};
    const hpf_layout *layout =
        hpf_layout_distribute(2, (hpf_index[]){n, n}, blocks, &(hpf_arrangement){0}, side * side);
    hpf_array old = {.size = 1, .element = sizeof(double), .layout = layout}, next = old;
    const hpf_subscript same[] = {{.hpf_stride = n, .hpf_scale = 1},
                                  {.hpf_stride = 1, .hpf_level = 1, .hpf_scale = 1}};
    const hpf_index cross[] = {-1, 0, 1, 0, 0, -1, 0, 1};
    const hpf_view views[] = {{&next, sizeof(double), HPF_WRITES, 2, same, 1, NULL},
                              {&old, sizeof(double), HPF_READS, 2, same, 4, cross}};
    const hpf_level levels[] = {{1, 1, n - 2, HPF_DENSE}, {1, 1, n - 2, HPF_DENSE}};
    const hpf_nest nest = {.hpf_flags = HPF_USES_VIEWS,
                           .hpf_depth = 2,
                           .hpf_levels = levels,
                           .hpf_view_count = 2,
                           .hpf_views = views};
    const hpf_target targets[] = {{.array = &next, .usable = true},
                                  {.array = &old, .twin = 1, .usable = true}};
    hpf_plan *plan = hpf_plan_create(&nest, targets, 0, side * side, true);
    hpf_plan_share(plan, process, 1, 0);
    hpf_schedule schedule = {0};
    hpf_use_schedule(hpf_plan_use(plan, 1),
                     &(hpf_endpoint){&schedule, process, 0, 0, 1, (hpf_index[]){BLOCK + 2, 1}});
    CHECK(schedule.sends.count == 4 && schedule.receives.count == 4);
    for (int k = 0; k < 4; k++)
        CHECK(schedule.sends.items[k].size == BLOCK * sizeof(double));

    const size_t held = heap_in_use() - before;
    hpf_schedule_destroy(&schedule);
    hpf_plan_destroy(plan);
    hpf_layout_release(layout);
    return held;
}

static void print_time(int side) {
    const clock_t start = clock();
    for (int k = 0; k < REPEATS; k++)
        plan_stencil(side);
    printf("%d processes: %.1f us\n", side * side,
           1e6 * (double)(clock() - start) / CLOCKS_PER_SEC / REPEATS);
}

int main(int argc, char **argv) {
    (void)argv;
    test_start();
    /* Small blocks that were freed lately still count as used, so the figures are bounds. */
    const size_t few = plan_stencil(4), many = plan_stencil(1000);
    CHECK(few < 64 << 10 && many <= few);
    if (argc > 1) {
        printf("%zu bytes\n", few);
        print_time(4);
        print_time(1000);
    }
    return 0;
}
