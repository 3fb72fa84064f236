// Tells the run-time profile which line makes a call.
#ifndef HPF_EMIT_PROFILE_H
#define HPF_EMIT_PROFILE_H

#include "emit/Rewriter.h"

namespace hpf {

/// Whether the call goes to a part of the runtime that communicates without knowing the line.
bool isProfiled(const Rewriter &R, const clang::CallExpr *Call);

/// `Text`, which is the rewritten call, as a span of the profile.
std::string profiled(const clang::CallExpr *Call, const std::string &Text);

} // namespace hpf

#endif
