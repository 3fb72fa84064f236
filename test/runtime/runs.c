// Intersections and preimages of runs agree with sets of single indices.
#include "random_mappings.h"

enum { LOW = -60, HIGH = 140, ABSENT = -1000000 };

/* The position of each index. */
typedef struct {
    hpf_index at[HIGH - LOW];
} index_set;

static hpf_index position(const index_set *set, hpf_index index) {
    return index >= LOW && index < HIGH ? set->at[index - LOW] : ABSENT;
}

static index_set expand(const hpf_runs *runs) {
    index_set set;
    for (int i = 0; i < HIGH - LOW; i++)
        set.at[i] = ABSENT;
    for (size_t i = 0; i < runs->count; i++) {
        hpf_run run = runs->items[i];
        CHECK(run.count > 0 && run.step > 0 && (i == 0 || runs->items[i - 1].first < run.first));
        for (hpf_index k = 0; k < run.count; k++) {
            hpf_index index = run.first + k * run.step;
            CHECK(index >= LOW && index < HIGH && position(&set, index) == ABSENT);
            set.at[index - LOW] = run.local + k * run.local_step;
        }
    }
    return set;
}

static hpf_runs pick_runs(void) {
    hpf_runs runs = {0};
    for (hpf_index tries = pick(0, 8); tries > 0; tries--) {
        index_set taken = expand(&runs);
        hpf_run run = {pick(LOW, 60), pick(1, 12), 0, pick(-50, 50), pick(-3, 3)};
        for (hpf_index most = pick(1, 30), i = run.first;
             run.count < most && i < HIGH && position(&taken, i) == ABSENT; i += run.step)
            run.count++;
        hpf_runs_append(&runs, run);
        HPF_SORT(&runs);
    }
    return runs;
}

static void check_intersection(const hpf_runs *a, const hpf_runs *b) {
    hpf_runs in_a, in_b;
    hpf_runs_intersect(a, b, &in_a, &in_b);
    CHECK(in_a.count == in_b.count);
    for (size_t i = 0; i < in_a.count; i++)
        CHECK(in_a.items[i].first == in_b.items[i].first && in_a.items[i].step == in_b.items[i].step &&
              in_a.items[i].count == in_b.items[i].count);
    index_set all_a = expand(a), all_b = expand(b), part_a = expand(&in_a), part_b = expand(&in_b);
    for (hpf_index i = LOW; i < HIGH; i++) {
        bool both = position(&all_a, i) != ABSENT && position(&all_b, i) != ABSENT;
        CHECK(position(&part_a, i) == (both ? position(&all_a, i) : ABSENT));
        CHECK(position(&part_b, i) == (both ? position(&all_b, i) : ABSENT));
    }
    HPF_FREE(&in_a);
    HPF_FREE(&in_b);
}

static void check_preimage(const hpf_runs *runs) {
    hpf_index scale = pick(-5, 5), offset = pick(-40, 80);
    hpf_range domain = {pick(LOW, 20), pick(-20, HIGH)};
    hpf_runs result = hpf_runs_preimage(runs, scale, offset, domain);
    index_set image = expand(runs), found = expand(&result);
    for (hpf_index k = LOW; k < HIGH; k++)
        CHECK(position(&found, k) ==
              (k >= domain.begin && k < domain.end ? position(&image, scale * k + offset) : ABSENT));
    HPF_FREE(&result);
}

static void check_long_steps(void) {
    hpf_index a_step = 2147483647, b_step = 2147483629, common = 123456789012345678;
    hpf_run a = {common - 1000003 * a_step, a_step, 2000000, 0, 1}, in_a;
    hpf_run b = {common - 77 * b_step, b_step, 100, 0, 2}, in_b;
    CHECK(hpf_run_intersect(a, b, &in_a, &in_b));
    CHECK(in_a.first == common && in_a.count == 1 && in_a.local == 1000003 && in_b.local == 154);
}

int main(void) {
    test_start();
    for (int round = 0; round < 20000; round++) {
        hpf_runs a = pick_runs(), b = pick_runs();
        check_intersection(&a, &b);
        check_preimage(&a);
        HPF_FREE(&a);
        HPF_FREE(&b);
    }
    check_long_steps();
    return 0;
}
