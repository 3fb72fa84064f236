// A register struct is new, and is read after its loop.
#include <stdio.h>
#define N 9000
static double a[N], b[N];
#pragma hpf distribute a[block], b[block]
int main(void) {
    register struct {
        double x, y;
    } s = {1, 2};
#pragma hpf independent new (s)
    for (int i = 0; i < N; i++) {
        s.x = i;
        b[i] = s.x + s.y;
    }
    printf("%g\n", s.x);
}
