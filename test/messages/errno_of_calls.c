// A program that reads errno only after calls that fail pays nothing for it in its loops. Another pays one
// collective for each loop that may set it.
// RUN: hpfcc -mode=mpi -O2 "%s" -o "%t" -lm && %{traffic} 2 "%t" | grep -x 'total: 0 x, 0 bytes'
// RUN: hpfcc -mode=mpi -O2 -DASKS "%s" -o "%t" -lm && %{traffic} 2 "%t" | grep -x 'total: 2 x, 8 bytes'
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 100000 };
static double a[N];
#pragma hpf distribute a[block]

static void die(const char *what) {
    fprintf(stderr, "%s: %s\n", what, strerror(errno));
    exit(1);
}

int main(int argc, char **argv) {
    errno = 0;
    const long steps = strtol(argv[argc - 1], NULL, 10);
    if (errno)
        return 1;
    for (long step = 0; step < steps; step++) {
#pragma hpf independent
        for (int i = 0; i < N; i++)
            a[i] = sqrt(a[i] + i);
#pragma hpf independent
        for (int i = 0; i < N; i++)
            a[i] = fabs(a[i] - 1);
    }
#ifdef ASKS
    if (errno == EDOM)
        return 1;
#endif
    FILE *file = fopen("/dev/null", "w");
    if (!file)
        die("open");
    if (fprintf(file, "%g\n", a[7]) < 0 || fclose(file) != 0)
        perror("write");
    return 0;
}
