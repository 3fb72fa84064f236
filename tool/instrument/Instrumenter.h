// Applies the passes over sequential code to each node that the emitter prints.
#ifndef HPF_INSTRUMENT_INSTRUMENTER_H
#define HPF_INSTRUMENT_INSTRUMENTER_H

#include "instrument/Checks.h"
#include "instrument/LastWords.h"
#include "passes/Duplicates.h"

namespace hpf {

class Instrumenter : public Instrumentation {
public:
    Instrumenter(const Program &P, const Module &M, Printer &Print);

    bool mayBeMapped(const clang::Expr *Lvalue) const override { return P.Pointers.mayBeMapped(Lvalue); }
    Change expression(Rewriter &R, const clang::Expr *E, llvm::function_ref<Change()> Accessor) override;
    Change around(Rewriter &R, const clang::Stmt *S, Change New) override;
    Change parts(Rewriter &R, const clang::Stmt *S) override {
        return Checking ? Checking->bounded(R, S) : std::nullopt;
    }
    void insert(Rewriter &R, const clang::Stmt *S, Replacements &Edits) override;
    void declareChecks(const Kernel &Plan, Code &Out) override { Checking->declare(Plan, Out); }
    void testCallees(Rewriter &Outside, const Construct &C, Code &Out) override;

    const LastWords Stopping;

private:
    const Program &P;
    const Duplicates Text;
    std::optional<Checks> Checking;
};

} // namespace hpf

#endif
