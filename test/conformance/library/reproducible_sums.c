// An ill-conditioned sum has the same bits under every mapping, in loops and in the library.
// HPFFLAGS: -fhpf-reproducible
#ifdef __HPF__
#include <hpf.h>
#endif
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { N = 10007 };
static double a[N], b[N], plain[N];
#pragma hpf distribute a[block], b[cyclic(3)]

// The large parts cancel between the two halves of the array, which leaves N / 1024.
static double term(int i) {
    int mirror = N - 1 - i, k = i < mirror ? i : mirror;
    return ldexp(((i < mirror) - (i > mirror)) / (1.0 + k % 97), k * 37 % 31) + 1.0 / 1024;
}

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        a[i] = b[i] = plain[i] = term(i);
    double by_block = 0, by_cycle = 0, unmapped = 0;
#pragma hpf independent reduction(by_block)
    for (int i = 0; i < N; i++)
        by_block += a[i];
#pragma hpf independent reduction(by_cycle)
    for (int i = 0; i < N; i++)
        by_cycle += b[i];
#pragma hpf independent reduction(unmapped)
    for (int i = 0; i < N; i++)
        unmapped += plain[i];
#ifdef __HPF__
    double library[3] = {hpf_sum(a), hpf_sum(b), hpf_sum(plain)};
#else
    double library[3] = {by_block, by_cycle, unmapped};
#endif
    // NOLINTBEGIN(bugprone-suspicious-memory-comparison): the bits are the point
    printf("loops agree: %d %d\n", !memcmp(&by_block, &by_cycle, sizeof by_block),
           !memcmp(&by_block, &unmapped, sizeof by_block));
    // NOLINTEND(bugprone-suspicious-memory-comparison)
    printf("calls agree: %d %d\n", library[0] == library[1], library[0] == library[2]);
    printf("near the answer: %d %d\n", fabs(by_block - N / 1024.0) < 0.5,
           fabs(library[0] - N / 1024.0) < 0.5);
    return 0;
}
