// A declared array needs no more memory in a process than its share, as an allocated one. The limit on data
// stands for a node that has less memory than any of the arrays, which are also beyond the reach of the usual
// code model.
// RUN: %scratch && hpfcc -mode=mpi -O0 "%s" -o large
// RUN: hpfrun --no-bind -n 8 bash -c 'ulimit -s 8192 -d 2500000 && exec ./large' | FileCheck "%s" --match-full-lines
// CHECK: 3221225472 3221225472 3221225472 3221225472
// CHECK: 1 2 3 4 0
#include <stdio.h>

#define N (3L << 30)

char outer[N];
#pragma hpf distribute outer[block]
static char *last = &outer[N - 1];

static void use(long rows) {
    static char kept[N] = {0};
    char automatic[N], variable[rows][1 << 20];
#pragma hpf distribute kept[block]
#pragma hpf distribute automatic[block]
#pragma hpf distribute variable[block][*]
    *last = 1;
    kept[N / 2] = 2;
    automatic[N - 1] = 3;
    variable[rows - 1][5] = 4;
    printf("%zu %zu %zu %zu\n", sizeof outer, sizeof kept, sizeof automatic, sizeof variable);
    printf("%d %d %d %d %d\n", outer[N - 1], kept[N / 2], automatic[N - 1], variable[rows - 1][5], kept[7]);
}

int main(void) {
    use(N >> 20);
    return 0;
}
