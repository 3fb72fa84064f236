// Widest paths in a graph: every row is improved by way of one row, which is among those that the loop
// visits.
#include <stdio.h>

enum { NODES = 1100 };
static int width[NODES][NODES];
#pragma hpf distribute width[block][*]

int main(void) {
#pragma hpf independent
    for (int from = 0; from < NODES; from++)
        for (int to = 0; to < NODES; to++)
            width[from][to] = (from * 37 + to * 101) % 211 < 3 ? (from + 7 * to) % 1000 : 0;
    for (int via = 0; via < NODES; via++) {
#pragma hpf independent
        for (int from = 0; from < NODES; from++) {
            if (from == via)
                continue;
            const int first = width[from][via];
            for (int to = 0; to < NODES; to++) {
                const int both = first < width[via][to] ? first : width[via][to];
                width[from][to] = both > width[from][to] ? both : width[from][to];
            }
        }
    }
    long sum = 0;
#pragma hpf independent reduction(sum)
    for (int from = 0; from < NODES; from++)
        for (int to = 0; to < NODES; to++)
            sum += width[from][to] * (1 + (from + 2 * to) % 7);
    printf("checksum %ld\n", sum);
    return 0;
}
