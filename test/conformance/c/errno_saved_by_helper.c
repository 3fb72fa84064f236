/* A helper saves, clears and restores errno, so an earlier error outlives the loop. */
#include <errno.h>
#include <math.h>
#include <stdio.h>

#define N 200000

static double a[N], b[N];
#pragma hpf distribute a[block], b[block]

static double safe_log(double x) {
    int saved = errno;
    errno = 0;
    double result = log(x);
    if (errno)
        result = 0;
    errno = saved;
    return result;
}

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        a[i] = i;
    errno = ENOENT;
#pragma hpf independent
    for (int i = 0; i < N; i++)
        b[i] = safe_log(a[i]);
    printf("%d\n", errno);
    errno = 0;
#pragma hpf independent
    for (int i = 0; i < N; i++)
        b[i] = safe_log(a[i]) + sqrt(a[i] - 1);
    printf("%d %g\n", errno, b[9]);
    return 0;
}
