/* What generated code calls. Programs include <hpf.h> instead.
 *
 * These headers come before the program's first line and compile under its flags. So they are C89 with GNU
 * extensions, include no system header, and spell every name, members and parameters too, with the reserved
 * prefix. Every function preserves errno unless it stands for a C function that sets it. */
#ifndef HPF_RUNTIME_H
#define HPF_RUNTIME_H

/* The program's flags and pragmas must not pack these structs. GCC's -fpack-struct overrules `pragma pack`,
 * and comes back after each function, so it is turned off before each type. */
#if defined HPF_PACKS_STRUCTS && !defined __clang__
#pragma GCC push_options
#define HPF_UNPACK _Pragma("GCC optimize(\"no-pack-struct\")")
#define typedef HPF_UNPACK typedef
HPF_UNPACK
#endif
#pragma pack(push, 16)

#include "access.h"
#include "base.h"
#include "bounds.h"
#include "callees.h"
#include "chain.h"
#include "check.h"
#include "collision.h"
#include "forall.h"
#include "globals.h"
#include "library.h"
#include "loop.h"
#include "mapping.h"
#include "members.h"
#include "orders.h"
#include "outside.h"
#include "profile.h"
#include "region.h"
#include "scratch.h"
#include "sweep.h"
#include "threads.h"
#include "triangle.h"
#include "unload.h"
#include "watch.h"

#ifdef HPF_UNPACK
#undef typedef
HPF_UNPACK
#pragma pack(pop)
#pragma GCC pop_options
#else
#pragma pack(pop)
#endif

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

/* A body that has to set errno declares this constant anew. */
enum { hpf_roots_set_errno = 0 };
#define HPF_SQUARE_ROOT(hpf_setting, hpf_silent, ...)                                                        \
    (hpf_roots_set_errno ? hpf_setting(__VA_ARGS__) : hpf_silent(__VA_ARGS__))

#endif
