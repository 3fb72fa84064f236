#include <stdio.h>
void login(const char *name) { puts(name); }
