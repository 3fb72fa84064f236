/* A loop leaves the errno of its last iteration that sets it, also for another file that reads it. */
#include <math.h>
#include <stdio.h>

void forget(void);
void tell(const char *what);
double parse(int digits);

enum { N = 60000 };
static double x[N], y[N];
#pragma hpf distribute x[block], y[block]

static void fill(int negative, int zero) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        x[i] = i == negative ? -1 : i == zero ? 0 : 1 + i % 5;
}

static void logarithms(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        y[i] = log(x[i]);
}

int main(void) {
    fill(N - 9, -1);
    forget();
#pragma hpf independent
    for (int i = 0; i < N; i++)
        y[i] = sqrt(x[i]);
    tell("root");

    fill(-1, -1);
    logarithms();
    tell("kept");
    forget();
    logarithms();
    tell("none");

    fill(7, N - 7);
    logarithms();
    tell("pole last");
    fill(N - 7, 7);
    logarithms();
    tell("domain last");
#pragma hpf independent
    for (int i = N - 1; i >= 0; i--)
        y[i] = log(x[i]);
    tell("backwards");

    forget();
    for (int step = 0; step < 3; step++)
#pragma hpf independent
        for (int i = 0; i < N; i++)
            y[i] = exp(step == 1 && i == N - 1 ? 1e4 : x[i]);
    tell("team");

    forget();
    for (int i = 0; i < N; i++)
        y[i] = acos(x[i] < 0 ? 2 : 0.5);
    tell("no directive");

    forget();
#pragma hpf independent
    for (int i = 0; i < N; i++)
        y[i] = parse(i == N - 2 ? 400 : 1);
    tell("callee");
    return 0;
}
