// Prints the calls of <hpf/chain.h>, and the bodies of nests that wait.
#ifndef HPF_EMIT_CHAINS_H
#define HPF_EMIT_CHAINS_H

#include "emit/Rewriter.h"

namespace hpf {

bool concernsChains(const Chains &All, const clang::Stmt *S);

/// Puts what chains need around the statement's ordinary text.
std::string emitInChain(Rewriter &R, const clang::Stmt *S, const std::string &Text);

} // namespace hpf

#endif
