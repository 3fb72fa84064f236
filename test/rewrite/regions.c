// What each loop needs in order to run as written, and which loops have no such form.
// RUN: hpf-c-rewrite --dump-ir -mode=mpi "%s" | FileCheck "%s"
// RUN: hpf-c-rewrite -Rhpf -mode=mpi "%s" 2> "%t.said" | grep -v '^ *//' | FileCheck "%s" --check-prefix=TEXT
// RUN: grep remark: "%t.said" | FileCheck "%s" --check-prefix=SAID
// RUN: hpf-c-rewrite --dump-ir -mode=serial "%s" | not grep 'as written'
#include <string.h>

static double a[100][100];
#pragma hpf distribute a[block][*]

// CHECK-LABEL: function rows
// CHECK: need a[from .. to - 1][0 .. 99], writes
// SAID: regions.c:[[@LINE+2]]:5: remark: the loop runs as written, on a copy of 'a', if that is cheaper than
void rows(int from, int to) {
    for (int i = from; i < to; i++)
        for (int j = 0; j < 100; j++)
            a[i][j] = a[i - 1][(j * 7 + i) % 100] + a[i][j * 3 % 100];
}

// A subscript from data needs the whole array, and a pointer that moves needs those that it came from.
// CHECK-LABEL: function moving
// CHECK-NOT: all arrays
// CHECK-DAG: need p, writes, unbounded
// CHECK-DAG: need q, writes, unbounded
// CHECK-NOT: all arrays
void moving(double *p, double *q, const int *at, int n) {
#pragma hpf inherit p, q
    for (int k = 0; k < n; k++) {
        double *t = p;
        p = q, q = t;
        p[at[k]] += 1;
    }
}

// An unknown function may move a global pointer anywhere.
// CHECK-LABEL: function unknown
// CHECK: need all arrays, writes
double *current = a[0];
void advance(void);
void unknown(int n) {
    for (int k = 0; k < n; k++) {
        current[k] = 1;
        advance();
    }
}

// A function of the file is followed, and gets a copy; memcpy has its extent.
// CHECK-LABEL: function calling
// CHECK: need a[1 .. 49][0 .. 0] and 800 bytes, writes
// TEXT-LABEL: void calling(
// TEXT: hpf_plain_take(
static void take(double *to, const double *from) { memcpy(to, from, 100 * sizeof *to); }
void calling(void) {
    for (int i = 1; i < 50; i++)
        take(a[i], a[i - 1]);
}

// A static variable must not be printed twice.
// CHECK-LABEL: function counting
// CHECK-NOT: as written
// TEXT-LABEL: void counting(
// TEXT: static int calls
// TEXT-NOT: static int calls
void counting(int n) {
    for (int k = 0; k < n; k++) {
        static int calls;
        a[k][k] = calls++;
    }
}
