/* Iterations that clear and test errno themselves; the last one's value remains. */
#include <errno.h>
#include <math.h>
#include <stdio.h>

enum { N = 60000 };
static double x[N], y[N];
#pragma hpf distribute x[block], y[block]

static int count_failures(int negative) {
    int failures = 0;
#pragma hpf independent
    for (int i = 0; i < N; i++)
        x[i] = i == 5 || i == negative ? -1 : i;
#pragma hpf independent reduction(failures)
    for (int i = 0; i < N; i++) {
        errno = 0;
        y[i] = sqrt(x[i]);
        failures += errno != 0;
    }
    return failures;
}

int main(void) {
    for (int negative = N - 2; negative < N; negative++) {
        errno = ENOENT;
        const int failures = count_failures(negative), error = errno;
        printf("%d failures, errno %d\n", failures, error);
    }
    return 0;
}
