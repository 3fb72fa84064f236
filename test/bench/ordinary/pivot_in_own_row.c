// The widest routes between all pairs of towns. The inner loop has no mark, and stores the element that it
// keeps reading.
#include <stdio.h>

enum { TOWNS = 800 };

static int width[TOWNS][TOWNS];
#pragma hpf distribute width[block][*]

#define LESS(a, b) ((a) < (b) ? (a) : (b))
#define MORE(a, b) ((a) > (b) ? (a) : (b))

int main(void) {
#pragma hpf independent
    for (int from = 0; from < TOWNS; from++)
        for (int to = 0; to < TOWNS; to++)
            width[from][to] = (from * 31 + to * 17) % 97 < 2 ? (from * to) % 1000 : 0;
    for (int via = 0; via < TOWNS; via++) {
#pragma hpf independent
        for (int from = 0; from < TOWNS; from++)
            if (from != via)
                for (int to = 0; to < TOWNS; to++) {
                    const int detour = LESS(width[from][via], width[via][to]);
                    width[from][to] = MORE(width[from][to], detour);
                }
    }
    long check = 0;
#pragma hpf independent reduction(check)
    for (int from = 0; from < TOWNS; from++)
        for (int to = 0; to < TOWNS; to++)
            check += width[from][to] * (1 + (from + to) % 3);
    printf("checksum %ld\n", check);
    return 0;
}
