// Loops call functions of another file through a parameter, a table and a callback; some of them have
// effects.
// APART: the run must decide from the summaries, too
#include <math.h>
#include <stdio.h>

#define N 5000

double square(double x), noisy(double x), counted(double x);
double (*chosen(int number))(double);
double twice(double (*f)(double), double x);

static double value[N], shift;
#pragma hpf distribute value[block]

static double shifted(double x) { return x + shift; }

static void show(void) {
    double sum = 0;
    for (int i = 0; i < N; i++)
        sum += value[i] * (1 + i % 7);
    printf("%.0f\n", sum);
}

static void tabulate(double (*f)(double)) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        value[i] = f(i);
    show();
}

int main(void) {
    tabulate(square);
    tabulate(noisy);
    tabulate(floor);
    tabulate(counted);
    tabulate(chosen(1));
    tabulate(square);
    double (*const table[])(double) = {square, counted};
#pragma hpf independent
    for (int i = 0; i < N; i++)
        value[i] = table[i % 2](i);
    show();
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        shift = i % 5;
        value[i] = twice(shifted, i);
    }
    show();
    return 0;
}
