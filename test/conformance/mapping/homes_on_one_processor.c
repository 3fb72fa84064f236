// One processor owns the homes of all iterations, which read and store elements of the others.
// MODES: openmp mpi
#include <stdio.h>
#ifdef __HPF__
#include <hpf.h>
#define IS_LAST (hpf_my_processor() == hpf_number_of_processors() - 1)
#define IS_FIRST (hpf_my_processor() == 0)
#else
#define IS_LAST 1
#define IS_FIRST 1
#endif

enum { N = 5040 };
static long spread[N], pinned[N], front[N], plane[40][40];
#pragma hpf template t[N]
#pragma hpf distribute t[block], spread[block], front[block(N)]
#pragma hpf align pinned[i] with t[N - 1]
#pragma hpf align plane[i][j] with t[N - 1]

int main(void) {
    long right = 0, sum = 0;
    for (int i = 0; i < N; i++)
        spread[i] = i % 13;
#pragma hpf independent reduction(right)
    for (int i = 1; i < N; i++) {
        pinned[i] = spread[i - 1] + spread[i * 7 % N];
        right += IS_LAST;
    }
#pragma hpf independent reduction(right)
    for (int i = 0; i < N; i++) {
        front[i] = pinned[N - 1 - i];
        right += IS_FIRST;
    }
#pragma hpf independent reduction(right) on home(pinned[i])
    for (int i = 0; i < N; i++) {
        spread[i] += front[i];
        right += IS_LAST;
    }
#pragma hpf independent reduction(right) on home(t[N - 1])
    for (int i = 0; i < N; i++) {
        spread[i]++;
        right += IS_LAST;
    }
#pragma hpf forall
    for (int i = 1; i < N; i++)
        pinned[i] += spread[i - 1];
    for (int i = 1; i < N; i++)
        pinned[i] = (pinned[i - 1] + pinned[i] + spread[i]) % 1000;
    for (int i = 1; i < 40; i++)
        for (int j = 1; j < 40; j++)
            plane[i][j] = (plane[i - 1][j] + plane[i][j - 1] + pinned[i]) % 1000;
    for (int i = 0; i < N; i++)
        sum += (spread[i] + 2 * pinned[i] + plane[i % 40][i / 7 % 40]) * (i + 1);
    printf("%ld %ld\n", right, sum);
    return 0;
}
