// A later statement of a forall sees what an earlier one stored on another processor.
#include <stdio.h>

enum { N = 8 };
int a[N][N], b[N][N], first[N];
#pragma hpf distribute a[block][*], b[*][block], first[block]

int main(void) {
#pragma hpf forall
    for (int i = 0; i < N; i++) {
        first[i] = i;
        b[i][0] = i + 1;
        for (int j = 0; j < N; j++)
            a[i][j] = b[i][j];
    }
    for (int i = 0; i < N; i++)
        printf("%d\n", a[i][0]);
}
