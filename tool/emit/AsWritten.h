// Prints loops and functions as they are written: without accessors, and with no loop in parallel.
#ifndef HPF_EMIT_ASWRITTEN_H
#define HPF_EMIT_ASWRITTEN_H

#include "emit/Rewriter.h"

namespace hpf {

class PlainRewriter : public Rewriter {
public:
    explicit PlainRewriter(Output &Out) : Rewriter(Out) { IsAsWritten = true; }

    /// A block with the loop, after these pragmas. If it `Resumes`, it does not set its index again.
    std::string loop(const clang::Stmt *Loop, const std::string &Pragmas = "", bool Resumes = false);
    /// The definition of `hpf_plain_f`, for arguments that are plain memory.
    std::string copyOf(const clang::FunctionDecl *Function);

private:
    bool needsAccessor(const clang::Expr *) const override { return false; }
    std::optional<std::string> rewrite(const clang::Stmt *S) override;
};

/// The loop without its first clause, and with `Between` evaluated between its trips, if there is any.
std::string resumedLoop(Rewriter &R, const clang::Stmt *Loop, const std::string &Between);

} // namespace hpf

#endif
