// The last cell of an array holds a factor, and a loop whose length comes at run time never reaches it.
#include <stdio.h>
#include <stdlib.h>
#define N 9000
static double a[N];
#pragma hpf distribute a[block]
int main(int argc, char **argv) {
    int n = argc > 1 ? atoi(argv[1]) : 8000;
    a[N - 1] = 3;
#pragma hpf independent
    for (int i = 0; i < n; i++)
        a[i] = i * a[N - 1];
    printf("%g\n", a[77]);
}
