// The marks of a large array take several rounds and bounded memory. The collision lies between the first
// round and the last.
// MAXRSS: 120
// TIME: 60
#include <stdio.h>

enum { SPACING = 64, N = 1 << 20 };
static unsigned char seen[N * SPACING];
static int to[N];
#pragma hpf distribute seen[block], to[block]

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        to[i] = (int)((unsigned)i * 5u % N) * SPACING;
    to[N - 1] = to[1];
#pragma hpf independent
    for (int i = 0; i < N; i++)
        seen[to[i]] = (unsigned char)(1 + i % 200);
    printf("%d %d\n", seen[to[1]], seen[to[2]]);
    return 0;
}
