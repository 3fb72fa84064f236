#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

void forget(void) { errno = 0; }
void tell(const char *what) { printf("%s: %s\n", what, strerror(errno)); }
double parse(int digits) { return pow(10, digits); }
