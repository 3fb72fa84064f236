// Cells in a ring read their neighbors' particles from an offset. Only those travel, although the first and
// the last process name both ends of the array.
// RUN: hpfcc -mode=mpi -O2 "%s" -o "%t" && %{traffic} --after 1 4 "%t" | FileCheck "%s"
// CHECK:      0 -> 1: 1 x, 256 bytes
// CHECK-NEXT: 1 -> 2: 1 x, 256 bytes
// CHECK-NEXT: 2 -> 3: 1 x, 256 bytes
// CHECK-NEXT: 3 -> 0: 1 x, 256 bytes
// CHECK-NEXT: total: 4 x, 1024 bytes
#include <stdio.h>
#include <stdlib.h>

enum { CELLS = 40, EACH = 32 };
static int before[CELLS];
static double first[CELLS * EACH], second[CELLS * EACH];
#pragma hpf distribute before[block], first[block], second[block]

int main(int argc, char **argv) {
    for (int c = 0; c < CELLS; c++)
        before[c] = (c + CELLS - 1) % CELLS * EACH;
    for (int p = 0; p < CELLS * EACH; p++)
        first[p] = p % 7;
    for (int step = atoi(argv[argc - 1]); step > 0; step--) {
#pragma hpf independent
        for (int c = 0; c < CELLS; c++)
            for (int a = 0; a < EACH; a++)
                second[c * EACH + a] = first[before[c] + a];
#pragma hpf independent
        for (int p = 0; p < CELLS * EACH; p++)
            first[p] += second[p];
    }
    printf("%g\n", first[1]);
    return 0;
}
