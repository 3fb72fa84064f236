// Iterations that a formula picks update one cell through a temporary, which makes the claim false. A store
// far behind the reads, in an array too short for the two to meet, does not.
#include <stdio.h>

enum { N = 3000 };
static long a[2 * N];
#pragma hpf distribute a[block]

int main(int argc, char **argv) {
    const int n = N + 1 - argc;
    struct {
        long sum;
    } total = {0};
    (void)argv;
    for (int i = 0; i < n; i++)
        a[i] = i % 13;
#pragma hpf independent
    for (int i = 0; i < n; i++)
        a[i + N] = a[i] + 1;
#pragma hpf independent
    for (int i = 0; i < 2 * n; i++)
        if (i % 3 == 1) {
            const long before = total.sum;
            total.sum = before + a[i];
        }
    printf("%ld\n", total.sum);
}
