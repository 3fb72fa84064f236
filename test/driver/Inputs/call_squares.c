/* Prints "squares 285". */
#include <stdio.h>

long squares(int n);

int main(void) {
    printf("squares %ld\n", squares(10));
    return 0;
}
