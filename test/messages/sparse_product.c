// The second sparse product builds no schedule and sends only the vector's halo: 2 elements to each neighbor,
// and element 0, which every row names, to all. The entries lie apart from their rows, but travel only once.
// RUN: hpfcc -mode=mpi -O2 "%s" -o "%t" && %{traffic} --after 1 4 "%t" | FileCheck "%s"
// CHECK:      0 -> 1: 1 x, 24 bytes
// CHECK-NEXT: 0 -> 2: 1 x, 8 bytes
// CHECK-NEXT: 0 -> 3: 1 x, 8 bytes
// CHECK-NEXT: 1 -> 0: 1 x, 16 bytes
// CHECK-NEXT: 1 -> 2: 1 x, 16 bytes
// CHECK-NEXT: 2 -> 1: 1 x, 16 bytes
// CHECK-NEXT: 2 -> 3: 1 x, 16 bytes
// CHECK-NEXT: 3 -> 2: 1 x, 16 bytes
// CHECK-NEXT: total: 8 x, 120 bytes

// Row starts that are not mapped have no version, so the processes also agree that they have not changed.
// RUN: hpfcc -mode=mpi -O2 -DPLAIN "%s" -o "%t" && %{traffic} --after 1 4 "%t" > "%t.out"
// RUN: FileCheck --check-prefix=PLAIN "%s" < "%t.out"
// PLAIN-COUNT-4: in Allreduce: 1 x, 8 bytes
// PLAIN:         total: 12 x, 152 bytes
#include <stdio.h>
#include <stdlib.h>

enum { N = 400, ENTRIES = 6 * N };
static int row[N + 1], column[ENTRIES];
static double value[ENTRIES], first[N], second[N];
#pragma hpf distribute column[block], value[block], first[block], second[block]
#ifndef PLAIN
#pragma hpf distribute row[block]
#endif

int main(int argc, char **argv) {
    int k = 0;
    for (int i = 0; i < N; row[++i] = k) {
        first[i] = i;
        for (int j = i - 2; j <= i + 2; j += 2)
            if (j >= 0 && j < N)
                column[k++] = j;
        column[k++] = 0;
    }
    while (k > 0)
        value[--k] = 0.25;

    double *x = first, *y = second;
    for (int step = atoi(argv[argc - 1]); step > 0; step--) {
#pragma hpf independent
        for (int i = 0; i < N; i++) {
            double sum = 0;
            for (int j = row[i]; j < row[i + 1]; j++)
                sum += value[j] * x[column[j]];
            y[i] = sum;
        }
        double *t = x;
        x = y;
        y = t;
    }
    printf("%g\n", x[N / 2]);
    return 0;
}
