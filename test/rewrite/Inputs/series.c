#include <stdio.h>
int main(void) {
    double x, sum = 0, w = 1.0 / 1000000;
#pragma hpf independent new (x) reduction(sum)
    for (int i = 1; i <= 1000000; i++) {
        x = w * (i - 0.5), sum += 4 / (1 + x * x);
    }
    printf("%.10f\n", w * sum);
}
