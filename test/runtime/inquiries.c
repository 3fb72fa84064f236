// The inquiry functions of <hpf.h> answer for mapped arrays, pointers to them, and plain C arrays.
// LAYOUTS: serial openmp:3 mpi:3 hybrid:2x2
#define __HPF__ 1
#include "sections.h"
#include <hpf.h>

static void check_plain(int n) {
    const short fixed[2][3][1][1][1][1][7] = {0};
    struct {
        char member[5];
    } variable[n][n + 1];
    unsigned long last = 6;
    CHECK(hpf_size(fixed, 0) == 2 && hpf_size(fixed, last) == 7 && hpf_size(fixed[1], 0) == 3);
    CHECK(hpf_size(variable, 0) == n && hpf_size(variable, 1) == n + 1 &&
          hpf_size(variable[0][0].member, 0) == 5);
    CHECK(hpf_owner(variable, 1, last) == 0);
}

static void check_mapped(int m) {
    long(*a)[m] = hpf_malloc(MATRIX("a", 4, m, WHOLE, CYCLES(1)), 5 * sizeof *a), (*whole)[4][m] = (void *)a;
    int threads = HPF_PROCESSES ? hpf_thread_count() : 1, calls = 0;
    CHECK(hpf_size(a, 0) == 4 && hpf_size(a, 1) == m && hpf_size(*whole, 1) == m && hpf_size(a[0], 0) == m);
    for (long j = 0; j < m; j++)
        CHECK(hpf_owner(a, calls++ % 4, j) == j % processors() * threads &&
              hpf_owner(*whole, 0, j) == hpf_owner(a, 3U, j));
    CHECK(calls == m);
    hpf_free(a);
}

int main(void) {
    test_start();
    double start = hpf_wtime(), first = start;
    hpf_broadcast(&first, sizeof first, 0);
    CHECK(first == start && hpf_wtime() >= start);
    CHECK(hpf_number_of_processors() == hpf_process_count() * hpf_thread_count() && hpf_my_processor() == 0);
    hpf_thread_enter_loop(hpf_thread_count() - 1);
    CHECK(hpf_my_processor() == (hpf_process_rank() + 1) * hpf_thread_count() - 1);
    hpf_thread_leave_loop();
    check_plain(8);
    check_mapped(7);
    return 0;
}
