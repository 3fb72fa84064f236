// A sequential nest with a scalar sum in its innermost loop, over a row and a column of a distributed array.
#include <stdio.h>
#include <stdlib.h>

enum { STATES = 1200 };

int main(void) {
    double(*reach)[STATES] = malloc(STATES * sizeof *reach);
#pragma hpf distribute reach[block][*]

#pragma hpf independent
    for (int from = 0; from < STATES; from++)
        for (int to = 0; to < STATES; to++)
            reach[from][to] = (1 + (from * 3 + to * 5) % 7) / (16.0 * STATES);

    for (int from = 1; from < STATES; from++)
        for (int to = from - 1; to >= 0; to--) {
            double total = reach[from][to];
            for (int via = to + 1; via < from; via++)
                total += reach[from][via] * reach[via][to];
            reach[from][to] = total;
        }

    double check = 0;
    for (int from = 0; from < STATES; from++)
        check += reach[from][from / 3] * (1 + from % 7);
    printf("checksum %.8f\n", check);
    free(reach);
    return 0;
}
