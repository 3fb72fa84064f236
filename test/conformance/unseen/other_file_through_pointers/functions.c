#include <stdio.h>
#include <stdlib.h>

double square(double x) { return x * x; }
double noisy(double x) { return x + rand() % 10; }

double counted(double x) {
    static int calls;
    return x + calls++ % 13;
}

static double talking(double x) {
    if ((int)x % 1500 == 0)
        printf("at %.0f\n", x);
    return -x;
}

double (*chosen(int number))(double) { return number ? talking : square; }
double twice(double (*f)(double), double x) { return f(f(x)); }
