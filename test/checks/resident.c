// A `resident` claim is judged on the layout of the run: among processes, or else among threads.
// RUN: %scratch
// RUN: for mode in serial openmp hybrid; do hpfcc -mode=$mode -fhpf-check "%s" -o $mode || exit; done
// RUN: for fault in 1 2 3; do not hpfrun --no-bind -t 4 ./openmp $fault || exit; done 2>&1 \
// RUN:     | FileCheck "%s" -DWHO=thread
// RUN: for fault in 1 2 3; do not hpfrun --no-bind -n 4 -t 2 ./hybrid $fault || exit; done 2>&1 \
// RUN:     | FileCheck "%s" -DWHO=process
// RUN: ./serial 1 && hpfrun --no-bind -t 3 ./hybrid 1
// RUN: hpfrun --no-bind -t 4 ./openmp 0 && hpfrun --no-bind -n 4 -t 2 ./hybrid 0
#include <stdlib.h>

enum { N = 8 };
double x[N], y[N], everywhere[N], a[N][N], column[N];
#pragma hpf distribute x[block], y[block], everywhere[*], a[block][block]
#pragma hpf align column[i] with a[i][*]

static void put(double *place) { *place = 1; }

int main(int argc, char **argv) {
    const int fault = atoi(argv[argc - 1]), shift = fault == 1, last = fault == 2 ? 0 : N - 1;
    // CHECK: resident.c:[[@LINE+3]]: error: the loop is not resident: iteration i = 1 runs on [[WHO]] 0, and reads 'y[2]' of another
    // CHECK-NEXT: resident.c:[[@LINE+3]]: note: iteration i = 1 reads it as 'y[i + shift]'
#pragma hpf independent resident
    for (int i = 0; i < N - 1; i++)
        x[i] = y[i + shift] + everywhere[N - 1 - i];

    // CHECK: :[[@LINE+3]]: error: {{.*}} iteration i = 7 runs on [[WHO]] 3, and writes 'y[0]' of another
    // CHECK-NEXT: note: iteration i = 7 writes it as '*place'
#pragma hpf independent
    for (int i = 1; i < N; i++) {
#pragma hpf on home(x[i]) resident
        put(&y[i == N - 1 ? last : i]);
    }

#pragma hpf independent
    for (int i = 0; i < N; i++) {
        // Only the inner loop is said to be resident.
        const double far = x[N - 1 - i];
        // CHECK: :[[@LINE+2]]: error: {{.*}} iteration (i = 0, j = 0) runs on [[WHO]] 0, and reads 'column[7]' of another
#pragma hpf independent resident
        for (int j = 0; j < N; j++)
            a[i][j] = far + column[fault == 3 ? N - 1 - i : i];
    }
    return 0;
}
