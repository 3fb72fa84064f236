// A logical reduction may start from any true value, which some iterations turn into 1 and others into 0.
#include <stdio.h>

enum { N = 40 };

int main(void) {
    for (int bad = 0; bad <= N; bad += 5) {
        int all = N, any = N;
#pragma hpf independent reduction(all, any)
        for (int i = 0; i < N; i++) {
            all = all && i != bad;
            any = any || i == bad;
        }
        printf("%d %d\n", all, any);
    }
}
