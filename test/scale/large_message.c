// A shadow of more than 2 GiB is one message. The run needs that much memory.
// RUN: hpfcc -mode=mpi -O2 -ftree-vectorize "%s" -o "%t"
// RUN: HPF_PROFILE=1 hpfrun -n 2 "%t" 2> "%t.profile" | grep -x 321
// RUN: FileCheck "%s" < "%t.profile"
#include <stdio.h>
#include <stdlib.h>

#define M ((1L << 28) + 1000)

int main(void) {
    long(*a)[M] = calloc(2, sizeof *a);
#pragma hpf distribute a[block][*]
    if (!a)
        return 1;
    a[0][0] = 1;
    a[0][M / 2] = 20;
    a[0][M - 1] = 300;
    long sum = 0;
    // The bytes are those of a row and of two sums.
    // CHECK: 3 0 2147491664 {{.*}}large_message.c:[[@LINE+2]]: loop
#pragma hpf independent reduction(sum) on home(a[i][*])
    for (int i = 1; i < 2; i++)
        for (long j = 0; j < M; j++)
            sum += a[i - 1][j];
    printf("%ld\n", sum);
    free(a);
    return 0;
}
