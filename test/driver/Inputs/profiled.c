/* Runs two loops, changes its folder and exits with the number of its arguments. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static double a[100];
#pragma hpf distribute a[block]

int main(int argc, char **argv) {
    double sum = 0;
    for (int step = 0; step < 7; step++) {
#pragma hpf independent
        for (int i = 0; i < 100; i++)
            a[i] += i;
#pragma hpf independent reduction(sum)
        for (int i = 0; i < 100; i++)
            sum += a[i];
    }
    printf("%s: %g\n", argv[0], sum);
    exit(chdir("/") + argc - 1);
}
