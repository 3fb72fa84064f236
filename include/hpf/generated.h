/* What a rewritten file includes, before its first line. */
#ifndef HPF_GENERATED_H
#define HPF_GENERATED_H

#pragma GCC system_header

#ifndef __HPF__
#define __HPF__ 1
#endif
/* The compiler has OpenMP on for our code, which the program must not notice. */
#ifndef HPF_OWN_OPENMP
#undef _OPENMP
#endif

#include "runtime.h"

/* The lanes of a floating-point sum start from -0, which leaves every term as it is. */
#pragma omp declare reduction(hpf_plus : float, double, long double : omp_out += omp_in)                     \
    initializer(omp_priv = -0.0)
#if defined __FLT64X_MANT_DIG__ && !defined __clang__
#pragma omp declare reduction(hpf_plus : _Float32, _Float64, _Float32x, _Float64x : omp_out += omp_in)       \
    initializer(omp_priv = -0.0)
#endif

/* Around generated lines, whose private variables keep the program's names, and around second copies of the
 * program's statements. */
#define HPF_PRAGMA(...) _Pragma(#__VA_ARGS__)
#define HPF_IGNORE(hpf_warning) HPF_PRAGMA(GCC diagnostic ignored hpf_warning)
/* clang-format off */
#ifdef __clang__
/* Without line tables, Clang reports an `omp simd` that it gives up on at the start of the function. */
#pragma GCC diagnostic ignored "-Wpass-failed"
#define HPF_WARNINGS_OFF _Pragma("GCC diagnostic push") HPF_IGNORE("-Weverything")
#else
#define HPF_WARNINGS_OFF                                                                                     \
    _Pragma("GCC diagnostic push") HPF_IGNORE("-Wmaybe-uninitialized") HPF_IGNORE("-Wnonnull-compare")       \
    HPF_IGNORE("-Wshadow") HPF_IGNORE("-Wredundant-decls") HPF_IGNORE("-Wdeclaration-after-statement")       \
    HPF_IGNORE("-Wunused-variable") HPF_IGNORE("-Wunused-but-set-variable") HPF_IGNORE("-Wuninitialized")    \
    HPF_IGNORE("-Wconversion") HPF_IGNORE("-Wsign-conversion") HPF_IGNORE("-Wfloat-conversion")              \
    HPF_IGNORE("-Wfloat-equal") HPF_IGNORE("-Wsign-compare") HPF_IGNORE("-Wdouble-promotion")                \
    HPF_IGNORE("-Wparentheses") HPF_IGNORE("-Wunused-value") HPF_IGNORE("-Wtype-limits") HPF_IGNORE("-Wvla") \
    HPF_IGNORE("-Waddress") HPF_IGNORE("-Wpedantic") HPF_IGNORE("-Wlong-long") HPF_IGNORE("-Wswitch")        \
    HPF_IGNORE("-Wchar-subscripts") HPF_IGNORE("-Wimplicit-fallthrough") HPF_IGNORE("-Wempty-body")          \
    HPF_IGNORE("-Wmisleading-indentation") HPF_IGNORE("-Wmissing-field-initializers")                        \
    HPF_IGNORE("-Wpragmas") HPF_IGNORE("-Wvla-parameter") HPF_IGNORE("-Warray-parameter")
#endif
/* clang-format on */
#define HPF_WARNINGS_ON _Pragma("GCC diagnostic pop")
/* In place of HPF_WARNINGS_OFF, before the text of a header that had asked for no warnings. */
#define HPF_AS_SYSTEM_HEADER HPF_WARNINGS_OFF HPF_IGNORE("-Wunused-function") HPF_IGNORE("-Wunused-parameter")

/* Its body starts the runtime, creates the file's arrays, and registers its tables. */
#define HPF_CONSTRUCTOR static __attribute__((__constructor__(101))) void hpf_start_file(void)

#endif
