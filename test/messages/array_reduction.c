// An array of 80000 bytes is reduced through a pointer. However many processes there are, each sends less
// than twice that: it gives away half of what it has left in each step, and the finished pieces retrace the
// steps.
// RUN: hpfcc -mode=mpi -O2 "%s" -o "%t"
// RUN: %{traffic} 2 "%t" | FileCheck "%s" --check-prefix=TWO
// RUN: %{traffic} 4 "%t" | FileCheck "%s" --check-prefix=FOUR
// RUN: %{traffic} 8 "%t" | FileCheck "%s" --check-prefix=EIGHT
// TWO:        0 -> 1: 2 x, 80000 bytes
// TWO-NEXT:   0 in Allreduce: 1 x, 40 bytes
// TWO:        total: 6 x, 160080 bytes
// FOUR:       0 -> 1: 2 x, 80000 bytes
// FOUR-NEXT:  0 -> 2: 2 x, 40000 bytes
// FOUR-NEXT:  0 in Allreduce: 1 x, 40 bytes
// FOUR:       total: 20 x, 480160 bytes
// EIGHT:      0 -> 1: 2 x, 80000 bytes
// EIGHT-NEXT: 0 -> 2: 2 x, 40000 bytes
// EIGHT-NEXT: 0 -> 4: 2 x, 20000 bytes
// EIGHT-NEXT: 0 in Allreduce: 1 x, 40 bytes
// EIGHT:      total: 56 x, 1120320 bytes
#include <stdio.h>
#include <stdlib.h>

enum { N = 160000, BINS = 10000 };
static int key[N];
#pragma hpf distribute key[block]

int main(int argc, char **argv) {
    double *total = calloc(BINS, sizeof *total);
#pragma hpf independent
    for (int i = 0; i < N; i++)
        key[i] = i * 7919 % BINS;
    for (int step = atoi(argv[argc - 1]); step > 0; step--)
#pragma hpf independent reduction(total)
        for (int i = 0; i < N; i++)
            total[key[i]] += step;
    printf("%g\n", total[1]);
    free(total);
    return 0;
}
