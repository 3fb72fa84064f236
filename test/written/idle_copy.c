// The copy that a sequential set-up has made is given back once the parallel loops have long done without it.
// RUN: hpfcc -mode=mpi -O2 "%s" -o "%t" && env HPF_AS_WRITTEN=auto hpfrun -n 2 "%t" | FileCheck "%s"
// CHECK: given back
#include <stdio.h>

enum { N = 3 << 20, SMALL = 1 << 16 };
static double table[N], small[SMALL];
#pragma hpf distribute table[block], small[block]

static long resident_pages(void) {
    long pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || fscanf(file, "%*d %ld", &pages) != 1)
        return 0;
    fclose(file);
    return pages;
}

static double run(int steps) {
    double sum = 0;
    while (steps-- > 0)
#pragma hpf independent reduction(sum)
        for (int i = 0; i < SMALL; i++)
            sum += small[i] = small[i] / 3 + table[i * (N / SMALL)];
    return sum;
}

int main(void) {
    for (long i = 1; i < N; i++)
        table[i] = table[i * 7919 % N % i] / 2 + 1;
    run(2);
    const long before = resident_pages();
    run(100);
    puts(before - resident_pages() > (long)sizeof table / 2 / 65536 ? "given back" : "kept");
    return 0;
}
