// Along a chain, one node's value goes down to each neighbor and one sum comes back. The loop changes another
// member of the edges and the mask, and the processes only agree that the indices are still the same. Links
// that are cut name a far node, which is never fetched.
// RUN: hpfcc -mode=mpi -O2 "%s" -o "%t" && %{traffic} 3 "%t" | FileCheck "%s"
// CHECK:      0 -> 1: 1 x, 8 bytes
// CHECK-NEXT: 0 in Allreduce: 1 x, 8 bytes
// CHECK-NEXT: 1 -> 0: 1 x, 8 bytes
// CHECK-NEXT: 1 -> 2: 1 x, 8 bytes
// CHECK-NEXT: 1 in Allreduce: 1 x, 8 bytes
// CHECK-NEXT: 2 -> 1: 1 x, 8 bytes
// CHECK-NEXT: 2 in Allreduce: 1 x, 8 bytes
// CHECK-NEXT: total: 7 x, 56 bytes
#include <stdio.h>
#include <stdlib.h>

enum { N = 90 };
static struct {
    int to, is_cut;
    double flux;
} edges[N];
static double level[N], gain[N];
#pragma hpf distribute edges[block], level[block], gain[block]

int main(int argc, char **argv) {
    for (int i = 0; i < N; i++) {
        edges[i].is_cut = i % 10 == 5 || i == N - 1;
        edges[i].to = edges[i].is_cut ? N - 1 - i : i + 1;
        level[i] = i % 7;
    }
    for (int step = atoi(argv[argc - 1]); step > 0; step--) {
#pragma hpf independent reduction(gain)
        for (int i = 0; i < N; i++) {
            if (edges[i].is_cut)
                continue;
            const int to = edges[i].to;
            edges[i].flux = level[i] - level[to];
            if (edges[i].flux > 0)
                gain[to] += edges[i].flux;
        }
#pragma hpf independent
        for (int i = 0; i < N; i++)
            level[i] += 0.1 * gain[i];
    }
    printf("%g\n", level[1]);
    return 0;
}
