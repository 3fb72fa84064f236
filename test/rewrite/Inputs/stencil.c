#include <stdio.h>
double a[1000] = {1};
#pragma hpf distribute a[block]
int main(void) {
#pragma hpf forall
    for (int i = 1; i < 999; i++)
        a[i] = (a[i - 1] + a[i + 1]) / 2;
    printf("%g\n", a[1]);
}
