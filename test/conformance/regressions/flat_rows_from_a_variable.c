// A flat subscript whose column starts at a run-time value is not a dependence between rows.
#include <stdio.h>

static void fill(int n, int first, int *a) {
#pragma hpf independent
    for (int i = 0; i < n; i++)
        for (int j = first; j < 8; j++)
            a[i * 8 + j] = i + j;
}

int main(int argc, char **argv) {
    static int a[40];
#pragma hpf distribute a[block]
    (void)argv;
    fill(5, argc, a);
    printf("%d %d\n", a[9], a[39]);
}
