// Column totals are accumulated into a plain vector that is a parameter, and so a pointer, in a reduction
// clause.
#include <stdio.h>
#include <stdlib.h>

enum { DAYS = 400, STATIONS = 1000, ROUNDS = 4000 };

static void weighted_totals(int round, double reading[DAYS][STATIONS], double total[STATIONS]) {
#pragma hpf independent reduction(total)
    for (int day = 0; day < DAYS; day++) {
        double weight = (day + round) % 3;
        for (int s = 0; s < STATIONS; s++)
            total[s] += weight * reading[day][s];
    }
}

int main(void) {
    static double reading[DAYS][STATIONS], total[STATIONS];
#pragma hpf distribute reading[block][*]

#pragma hpf independent
    for (int day = 0; day < DAYS; day++)
        for (int s = 0; s < STATIONS; s++)
            reading[day][s] = (day * 3 + s * 7) % 11;

    for (int round = 0; round < ROUNDS; round++)
        weighted_totals(round, reading, total);

    double check = 0;
    for (int s = 0; s < STATIONS; s++)
        check += total[s] * (1 + s % 5);
    printf("checksum %.0f\n", check);
    return 0;
}
