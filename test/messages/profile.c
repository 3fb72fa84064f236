// The profile counts what MPI's profiling interface sees, and its loops send what --explain says.
// RUN: %scratch
// RUN: hpf-c-rewrite --explain=json --processors=5 "%s" -o facts.json
// RUN: hpfcc -mode=mpi -O2 "%s" -o mpi && hpfcc -mode=hybrid -O2 "%s" -o hybrid
// RUN: python3 "%S/Inputs/check_profile.py" ../../../lib/libcount-messages.so 5 1 ./mpi | FileCheck "%s"
// RUN: python3 "%S/Inputs/check_profile.py" ../../../lib/libcount-messages.so 5 2 ./hybrid | FileCheck "%s"
// CHECK: 4 loops are as forecast
#include <stdio.h>
#include <string.h>

enum { N = 60, STEPS = 3 };
static double a[N][N], b[N][N], x[N], plain[N];
static int next[N];
#pragma hpf distribute a[block][*], b[block][*], x[cyclic], next[block]

static void regular(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            b[i][j] = a[(i + N - 1) % N][j] + a[(i + 1) % N][j] + j;
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            a[i][j] = b[j][i] / 4;
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        next[i] = i * 7 % N;
        x[i] = a[i][0];
    }
#pragma hpf forall
    for (int i = 1; i < N; i++)
        x[i] += x[i - 1];
}

static double others(void) {
    double sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < N; i++)
        sum += plain[i] = x[next[next[i]]] * a[3][i];
    // CHECK-DAG: {{^ *}}3 {{.*}}profile.c:[[@LINE+1]]: remapping
#pragma hpf redistribute b[*][block]
#pragma hpf redistribute b[block][*]
    // CHECK-DAG: {{^ *}}3 {{.*}}profile.c:[[@LINE+1]]: memcpy
    memcpy(plain, b[N - 1], sizeof plain);
    // CHECK-DAG: profile.c:[[@LINE+1]]: reading elements
    return sum + plain[1] + a[N / 2][1];
}

int main(void) {
    for (int step = 0; step < STEPS; step++) {
        regular();
        printf("%g\n", others());
    }
    return 0;
}
