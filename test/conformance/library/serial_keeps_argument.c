/* A serial function keeps a pointer to one of the program's arguments. */
#include <stdio.h>
#include <stdlib.h>

#define N 100

static double a[N];
#pragma hpf distribute a[block]

static const char *name;

#pragma hpf extrinsic(serial)
static void parse(const char *word) { name = word; }

int main(int argc, char **argv) {
    parse(argv[argc - 1]);
    double sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < N; i++) {
        a[i] = name != NULL;
        sum += a[i];
    }
    printf("%g\n", sum);
    return 0;
}
