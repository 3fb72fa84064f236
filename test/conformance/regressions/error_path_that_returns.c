// A call whose failure ends the program is no error path if the function may return after it.
#include <stdio.h>
#include <stdlib.h>

static int a[12], top;
#pragma hpf distribute a[block]

static int push(int value) {
    top += value;
    return 1;
}

static void put(int value) {
    if (push(value))
        return;
    fprintf(stderr, "full\n");
    exit(1);
}

int main(void) {
#pragma hpf independent
    for (int i = 0; i < 12; i++) {
        a[i] = i;
        put(i);
    }
    printf("%d %d\n", top, a[11]);
    return 0;
}
