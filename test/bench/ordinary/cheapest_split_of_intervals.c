// Dynamic programming over intervals: each takes the cheapest way to split it, from its row and its column.
#include <stdio.h>
#include <stdlib.h>

enum { PIECES = 1200 };

int main(void) {
    int(*price)[PIECES] = calloc(PIECES, sizeof *price);
#pragma hpf distribute price[block][*]
    static int reached[PIECES + 1];
    for (int p = 0; p < PIECES; p++)
        reached[p + 1] = reached[p] + 1 + p * 37 % 19;

    for (int left = PIECES - 2; left >= 0; left--)
        for (int right = left + 1; right < PIECES; right++) {
            int least = 1 << 30;
            for (int cut = left; cut < right; cut++)
                if (price[left][cut] + price[cut + 1][right] < least)
                    least = price[left][cut] + price[cut + 1][right];
            price[left][right] = least + reached[right + 1] - reached[left];
        }

    printf("checksum %d %d\n", price[0][PIECES - 1], price[PIECES / 3][PIECES / 2]);
    free(price);
    return 0;
}
