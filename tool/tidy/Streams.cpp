// Lets a static isl go into a shared library.
//
// Debian compiles libisl.a for executables, so it reaches `stderr` at a fixed distance, which only a variable
// of our own can be at. The linker's --wrap leads it to this one.
#include <cstdio>

extern "C" {
extern FILE *__real_stderr;
__attribute__((visibility("hidden"))) FILE *__wrap_stderr = __real_stderr;
}
