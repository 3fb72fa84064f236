/* A program that is linked with -lc starts. */
/* CFLAGS: -lc */
#include <stdio.h>
int main(void) {
    puts("started");
    return 0;
}
