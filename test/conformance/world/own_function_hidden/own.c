#include <stdio.h>
int link(const char *a, const char *b) { return printf("%s-%s\n", a, b); }
