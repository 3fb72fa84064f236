// A function keeps the address of a new variable, which is read through it after the loop.
#include <stdio.h>
#define N 9000
static double a[N], b[N];
#pragma hpf distribute a[block], b[block]
static const double *shown;
static void show_later(const double *value) { shown = value; }
int main(void) {
    double t = 0;
    show_later(&t);
    for (int i = 0; i < N; i++)
        a[i] = i + 1;
#pragma hpf independent new (t)
    for (int i = 0; i < N; i++) {
        t = a[i];
        b[i] = t;
    }
    printf("%g\n", *shown);
}
