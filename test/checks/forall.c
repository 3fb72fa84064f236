// Double stores in a forall, in each of its forms.
// RUN: %scratch
// RUN: for mode in serial openmp hybrid; do hpfcc -mode=$mode -fhpf-check "%s" -o $mode || exit; done
// RUN: stops() { for fault in $(seq $1); do not "${@:3}" $fault 2>> $2 || return; done; }
// RUN: stops 4 serial.log ./serial && FileCheck "%s" < serial.log
// RUN: stops 4 openmp.log hpfrun --no-bind -t 3 ./openmp && diff serial.log openmp.log
// RUN: stops 4 hybrid.log hpfrun --no-bind -n 3 -t 2 ./hybrid
// RUN: grep forall.c hybrid.log | diff serial.log -
// RUN: hpfrun --no-bind -n 3 -t 2 ./hybrid 0
#include <stdlib.h>

enum { N = 9 };
int a[N][N], b[N], plain[N], to[5][N];
#pragma hpf distribute a[block][*], b[cyclic]

int main(int argc, char **argv) {
    for (int fault = 1; fault < 5; fault++)
        for (int i = 0; i < N; i++)
            to[fault][i] = i;
    to[atoi(argv[argc - 1])][7] = 2;

    // Within one iteration of the outer loop.
#pragma hpf forall
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            // CHECK: forall.c:[[@LINE+1]]: error: this statement of a 'forall' stores to 'a[4][2]' more than once: for (i = 4, j = 2) and for (i = 4, j = 7)
            a[i][i == 4 ? to[1][j] : j] = j;

    // Stores that wait for the reads.
#pragma hpf forall
    for (int i = 0; i < N; i++)
        // CHECK-NEXT: :[[@LINE+1]]: error: {{.*}} 'b[2]' more than once: for i = 2 and for i = 7
        b[to[2][i]] += b[N - 1 - i] + 1;

#pragma hpf forall
    for (int i = 0; i < N; i++)
        // CHECK-NEXT: :[[@LINE+1]]: error: {{.*}} 'plain[2]' more than once: for i = 2 and for i = 7
        plain[to[3][i]] = a[i][0];

    // Two statements may store to one element, and masked indices store nothing.
#pragma hpf forall
    for (int i = 0; i < N; i++) {
        b[i] = i;
        if (b[i] != 5)
            b[i == 5 ? 0 : N - 1 - i] = 1;
        for (int k = 0; k < 2; k++)
            a[i][k] = b[i];
        // CHECK-NEXT: :[[@LINE+1]]: error: {{.*}} 'b[2]' more than once: for i = 2 and for i = 7
        b[to[4][i]] = 2;
    }
    return 0;
}
