// A value that differs between processes steers the sequential code. Each fault would hang, or go unnoticed.
// RUN: %scratch && hpfcc -mode=mpi -fhpf-check "%s" -o mpi
// RUN: stops() { for fault in $(seq $1); do not "${@:3}" $fault 2>> $2 || return; done; }
// RUN: stops 7 log hpfrun --no-bind -n 3 ./mpi && FileCheck "%s" < log
// RUN: grep 'have diverged' log | count 7
// RUN: hpfrun --no-bind -n 3 ./mpi 0 | count 1
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { N = 3000 };
double a[N];
#pragma hpf distribute a[block]

static double sum_to(int n) {
    double sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < n; i++)
        sum += a[i];
    return sum;
}

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const int fault = rank == 2 ? atoi(argv[argc - 1]) : 0;
    // Harmless, since it needs no other process.
    if (rank == 0)
        puts("started");

    // CHECK: error: the processes have diverged since {{.*}}diverged.c:19{{$}}
    // CHECK-NEXT: diverged.c:19: note: process 0 came this far; its next step is starting a parallel loop
    // CHECK-NEXT: diverged.c:[[@LINE+3]]: note: process 2 came this far; its next step is waiting for the others
    double total = sum_to(N);
    if (fault == 1)
        time(NULL);
    // CHECK: diverged.c:19: note: process 2 came this far; its next step is starting a parallel loop, with other sizes
    total += sum_to(fault == 2 ? N - 1 : N);
    // CHECK: have used different elements of mapped arrays
    // CHECK-NEXT: note: the last use by process 0: none
    // CHECK-NEXT: note: the last use by process 2: {{.*}}diverged.c:[[@LINE+2]]
    if (fault == 3)
        a[0] = 1;
    total += sum_to(N);
    // CHECK: have used different elements of mapped arrays
    // CHECK-NEXT: note: the last use by process 0: {{.*}}diverged.c:[[@LINE+1]]
    total += a[fault == 4 ? N - 1 : 0];
    a[1] = total;
    // CHECK: note: process 2 came this far; its next step is remapping an array
    if (fault == 5) {
#pragma hpf redistribute a[cyclic]
    }
    // CHECK: diverged.c:[[@LINE+2]]: note: process 2 came this far; its next step is exiting
    if (fault == 6)
        exit(0);
    // CHECK: note: process 0 came this far; its next step is exiting
    // CHECK-NEXT: diverged.c:19: note: process 2 came this far; its next step is starting a parallel loop
    for (int step = 0; step < 3 + (fault == 7); step++)
        total += sum_to(N);
    MPI_Finalize();
    return total != 0;
}
