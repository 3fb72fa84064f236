// What an inner loop without iterations would evaluate is never evaluated.
#include <stdio.h>

enum { N = 40 };
static double a[N], b[N];
#pragma hpf distribute a[block], b[block]

int main(int argc, char **argv) {
    (void)argv;
    int parts = argc - 1, first = 0;
    const int *offsets = parts ? &first : NULL;
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        b[i] = i;
        for (int j = 0; j < parts; j++)
            b[i] += a[j + (N - 1) / parts] + a[offsets[0]];
    }
    printf("%g\n", b[N - 1]);
}
