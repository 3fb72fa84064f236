// 64 processes print what the plain program does, and a stencil's messages are those of an 8 x 8 grid.
// RUN: %scratch
// RUN: cc -w "%s" -o plain && ./plain > expected
// RUN: hpfcc -mode=mpi -O1 "%s" -o mpi
// RUN: HPF_PROFILE=1 hpfrun -n 64 ./mpi 2> profile | diff - expected
// RUN: FileCheck "%s" < profile
#include <stdio.h>

enum { N = 80 };
static long u[N][N], v[N][N], t[N][N], x[N];
#pragma hpf distribute u[block][block], v[block][block], t[cyclic][*], x[block]

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            u[i][j] = i * 31 + j * j;
    // CHECK: {{ }}224 0 {{[0-9]+}} {{.*}}many_processes.c:[[@LINE+2]]: loop
#pragma hpf independent
    for (int i = 1; i < N - 1; i++)
        for (int j = 1; j < N - 1; j++)
            v[i][j] = u[i - 1][j] + 2 * u[i + 1][j] + 3 * u[i][j - 1] + 4 * u[i][j + 1];
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            t[i][j] = v[j][i];
#pragma hpf redistribute t[block][*]
#pragma hpf independent
    for (int i = 0; i < N; i++)
        x[i] = t[i][i] + t[N / 2][i];
    long sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            sum += t[i][j] * x[j] + x[t[i][j] % N];
    printf("%ld %ld\n", sum, x[N - 2]);
    return 0;
}
