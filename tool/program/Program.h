// The results of the stages that look at a whole file.
#ifndef HPF_PROGRAM_PROGRAM_H
#define HPF_PROGRAM_PROGRAM_H

#include "program/Liveness.h"
#include "program/Summaries.h"

namespace hpf {

struct Program {
    Program(const Unit &U, const Directives &All, const Mappings &Maps)
        : U(U), All(All), Maps(Maps), Sites(U, Maps), Pointers(U, Maps, Sites), Calls(U, All, Maps, Pointers),
          Live(U), Copies(U) {
        U.Report.provisionally(llvm::any_of(Maps.all(), [&](const Mapping &M) { return Pointers.isOpen(M); }),
                               [&] { warnOfUnmapped(U, Maps, Sites, Pointers); });
        for (const Directive &D : All)
            if (D.Loop)
                (D.marksLoop() ? Marks : Homes)[D.Loop] = &D;
    }

    /// Whether a directive stands in the function's body.
    bool hasDirectives(const clang::FunctionDecl *F) const {
        return llvm::any_of(All,
                            [&](const Directive &D) { return D.Block && declaresSameEntity(D.Function, F); });
    }

    const Unit &U;
    const Directives &All;
    const Mappings &Maps;
    Allocations Sites;
    Flow Pointers;
    FunctionSummaries Calls;
    Liveness Live;
    PointerCopies Copies;
    /// The `independent` or `forall` before a loop, and the `on home` that opens its body.
    llvm::DenseMap<const clang::ForStmt *, const Directive *> Marks, Homes;
};

} // namespace hpf

#endif
