// An iteration prints a message and exits. It appears once, after the earlier output, and nothing follows.
// ARGS: 0 37
// ARGS: 1 39
// ARGS: 2 38
// ARGS: 3 0
// EXIT: 3
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 40 };
static int a[N];
#pragma hpf distribute a[block]

static void die(const char *format, ...) {
    va_list values;
    va_start(values, format);
    vfprintf(stdout, format, values);
    va_end(values);
    fflush(stdout);
    exit(3);
}

static int checked(int value) {
    if (value < 0) {
        puts("a value is negative");
        exit(3);
    }
    return value;
}

int main(int argc, char **argv) {
    const int how = atoi(argv[1]), first = atoi(argv[argc - 1]);
    for (int i = 0; i < N; i++)
        a[i] = i == first || how == 3 ? -1 : i;
    printf("before\n");
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        if (how == 0 && a[i] < 0) {
            printf("element %d ", i);
            printf("is %d\n", a[i]);
            exit(3);
        }
        if (how == 1 && a[i] < 0)
            die("element %d is wrong\n", i);
        a[i] = checked(a[i]) + 1;
    }
    printf("after\n");
    return 0;
}
