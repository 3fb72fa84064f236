// Which calls are renamed, and which loops get a point for signal handlers.
// RUN: hpf-c-rewrite %s -o %t.c -- -mode=mpi
// RUN: grep -v '^ *//' %t.c | FileCheck %s
// RUN: not hpf-c-rewrite %s -o %t.c -- -mode=mpi -DREFUSED 2>&1 | FileCheck %s --check-prefix=REFUSED
#include <signal.h>
#include <stdio.h>

// A result that nothing uses costs no message.
// CHECK-LABEL: int report(
// CHECK-NEXT:  {{^ *}}fprintf(file, "%d", n);
// CHECK-NEXT:  n > 1 ? puts("many") : 0;
// CHECK-NEXT:  hpf_io_fwrite_untested(&n,
// CHECK-NEXT:  return hpf_io_fputc(n, file);
int report(FILE *file, int n) {
    fprintf(file, "%d", n);
    n > 1 ? puts("many") : 0;
    fwrite(&n, sizeof n, 1, file);
    return fputc(n, file);
}

// In a file without handlers, a loop that only computes stays as it is.
// CHECK-LABEL: int triangle(
// CHECK-NOT:   hpf_signal_point
int triangle(int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) {
        sum += i;
        for (int j = 0; j < i; j++)
            sum += j;
    }
    return sum;
}

// CHECK-LABEL: int count_until_stopped(
// CHECK:       hpf_signal_point({{[0-9]+}}, HPF_POINT_AT_FLAG), count++;
extern volatile sig_atomic_t stop;
int count_until_stopped(void) {
    int count = 0;
    while (!stop)
        count++;
    return count;
}

#ifdef REFUSED
int fork(void), wait(double seconds);
// REFUSED:     [[@LINE+2]]:{{.*}}error: 'fork' cannot be used with processes on
// REFUSED-NOT: 'wait' cannot
int split(void) { return fork() + wait(1); }
#endif
