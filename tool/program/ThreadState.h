// The state that each thread has for itself, as errno: whether the program looks at it, and a loop changes
// it.
#ifndef HPF_PROGRAM_THREADSTATE_H
#define HPF_PROGRAM_THREADSTATE_H

#include "program/Program.h"

namespace hpf {

struct WatchedState {
    bool Errno = false;      ///< It is read where a loop may have set it last.
    bool Flags = false;      ///< Floating-point exceptions are tested or trapped.
    bool StackLimit = false; ///< It may be raised.
};

WatchedState watchedState(const Program &P);

enum class ErrnoEffect { None, Sets, Resets };

/// What the statement and the functions that it calls may do to errno. `Resets` if they assign 0 to it.
ErrnoEffect effectOnErrno(const Program &P, const clang::Stmt *S);

} // namespace hpf

#endif
