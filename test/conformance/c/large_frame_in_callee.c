/* A function with a large local array, which fits the main thread's stack, can be called from a parallel
 * loop. */
#include <stdio.h>
#include <sys/resource.h>

enum { N = 6, LENGTH = 1200000 };
static double score[N];
#pragma hpf distribute score[block]

__attribute__((noinline)) static double correlate(int lag) {
    double trace[LENGTH], sum = 0;
    for (int k = 0; k < LENGTH; k++)
        trace[k] = (k * 7 + lag) % 13;
    for (int k = 0; k < LENGTH; k++)
        sum += trace[k] * trace[(k + 1001 * lag) % LENGTH];
    return sum;
}

int main(void) {
    struct rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    limit.rlim_cur = 32 << 20;
    if (setrlimit(RLIMIT_STACK, &limit) != 0)
        return 1;
#pragma hpf independent
    for (int i = 0; i < N; i++)
        score[i] = correlate(i);

    double check = 0;
    for (int i = 0; i < N; i++)
        check += (i + 1) * score[i];
    printf("%.0f\n", check);
    return 0;
}
