// What each loop needs in order to run as written, and which loops have no such form.
// RUN: hpf-c-rewrite -Rhpf "%s" -- -mode=mpi 2> "%t.said" | grep -v '^ *//' | FileCheck "%s"
// RUN: grep remark: "%t.said" | FileCheck "%s" --check-prefix=SAID
// RUN: hpf-c-rewrite "%s" -- -mode=serial | grep -v '^ *//' | not grep hpf_region
#include <string.h>

static double a[100][100];
#pragma hpf distribute a[block][*]

// CHECK-LABEL: void rows(
// CHECK: hpf_need_of({{.*}}a{{.*}}, HPF_WRITES, ((hpf_index)from) * {{.*}}, ((hpf_index)to - 1) *
// SAID: regions.c:[[@LINE+2]]:5: remark: the loop runs as written, on a copy of 'a', if that is cheaper than
void rows(int from, int to) {
    for (int i = from; i < to; i++)
        for (int j = 0; j < 100; j++)
            a[i][j] = a[i - 1][(j * 7 + i) % 100] + a[i][j * 3 % 100];
}

// A subscript from data needs the whole array, and a pointer that moves needs those that it came from.
// CHECK-LABEL: void moving(
// CHECK-DAG: hpf_need_of(p, HPF_WRITES | HPF_UNBOUNDED,
// CHECK-DAG: hpf_need_of(q, HPF_WRITES | HPF_UNBOUNDED,
// CHECK-NOT: HPF_UNROOTED
void moving(double *p, double *q, const int *at, int n) {
#pragma hpf inherit p, q
    for (int k = 0; k < n; k++) {
        double *t = p;
        p = q, q = t;
        p[at[k]] += 1;
    }
}

// An unknown function may move a global pointer anywhere.
// CHECK-LABEL: void unknown(
// CHECK: hpf_need_of(0, HPF_WRITES | HPF_UNROOTED,
double *current = a[0];
void advance(void);
void unknown(int n) {
    for (int k = 0; k < n; k++) {
        current[k] = 1;
        advance();
    }
}

// A function of the file is followed, and gets a copy; memcpy has its extent.
// CHECK-LABEL: void calling(
// CHECK: hpf_need_of({{.*}}, HPF_WRITES, 1 * {{.*}} + 800, 0, 0)
// CHECK: hpf_plain_take(
static void take(double *to, const double *from) { memcpy(to, from, 100 * sizeof *to); }
void calling(void) {
    for (int i = 1; i < 50; i++)
        take(a[i], a[i - 1]);
}

// A static variable must not be printed twice.
// CHECK-LABEL: void counting(
// CHECK-NOT: hpf_region
// CHECK: static int calls
// CHECK-NOT: static int calls
void counting(int n) {
    for (int k = 0; k < n; k++) {
        static int calls;
        a[k][k] = calls++;
    }
}
