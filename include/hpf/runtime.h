/* What generated code calls. Programs include <hpf.h> instead.
 *
 * These headers come before the program's first line and compile under its flags. So they are C89 with GNU
 * extensions, include no system header, and spell every name, members and parameters too, with the reserved
 * prefix. Every function preserves errno unless it stands for a C function that sets it. */
#ifndef HPF_RUNTIME_H
#define HPF_RUNTIME_H

#include "access.h"
#include "base.h"
#include "callees.h"
#include "chain.h"
#include "check.h"
#include "collision.h"
#include "library.h"
#include "loop.h"
#include "mapping.h"
#include "profile.h"
#include "region.h"
#include "sweep.h"

/* GCC vectorizes no square root that may set errno. This leaves the library's own names as they are. */
#ifdef __clang__
#define HPF_ROOTS_WITHOUT_ERRNO
#else
#define HPF_ROOTS_WITHOUT_ERRNO                                                                              \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wredundant-decls\"") extern double     \
    __builtin_sqrt(double) __attribute__((__const__));                                                       \
    extern float __builtin_sqrtf(float) __attribute__((__const__));                                          \
    _Pragma("GCC diagnostic pop")
#endif

#endif
