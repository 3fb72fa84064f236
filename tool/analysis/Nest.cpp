// Questions about a nest, and the steps that analyze one.
#include "analysis/Nest.h"
#include "analysis/Rules.h"

using namespace clang;

namespace hpf {

Nest::Nest(const Program &P, const Directive &Mark) : P(P), U(P.U), Mark(Mark), Scope(Mark.Loop) {}

const Loop *Nest::loopAt(const Stmt *S) const {
    auto Found = llvm::find_if(Loops, [&](const Loop &L) { return L.Statement == S; });
    return Found == Loops.end() ? nullptr : &*Found;
}

bool Nest::isReduced(const VarDecl *Variable) const {
    auto names = [&](const Reduction &R) {
        return variableOf(R.Item) == Variable && R.Storage != Reduction::Scatter;
    };
    return llvm::any_of(Reductions,
                        [&](const Reduction &R) { return names(R) || llvm::any_of(R.Locations, names); });
}

bool Nest::isSurelyLoaded(const Expr *Lvalue) const {
    const auto *Member = dyn_cast<MemberExpr>(Lvalue);
    return llvm::any_of(SureLoads, [&](const Expr *Sure) {
        const auto *Sibling = dyn_cast<MemberExpr>(Sure);
        return Member && Sibling ? sameExpression(Member->getBase(), Sibling->getBase())
                                 : sameExpression(Lvalue, Sure);
    });
}

bool Nest::isSafeEarly(const Expr *E) const {
    return !anyPart(E, [&](const Stmt *S) {
        const Expr *Loaded = loadedBy(S);
        if (!Loaded || !pointerOf(Loaded) || isSurelyLoaded(Loaded))
            return isa<CallExpr>(S);
        return !isa<MemberExpr>(Loaded) || !variableOf(pointerOf(Loaded)) || P.Pointers.mayBeMapped(Loaded);
    });
}

std::unique_ptr<Nest> analyzeNest(const Program &P, const Directive &Mark,
                                  const std::vector<Reduction> &Implied) {
    unsigned Errors = P.U.Report.errorCount();
    auto failed = [&] { return P.U.Report.errorCount() != Errors; };
    auto N = std::make_unique<Nest>(P, Mark);
    checkForm(*N);
    if (failed())
        return nullptr;
    N->Reductions = findReductions(P, Mark);
    llvm::append_range(N->Reductions, Implied);
    findPrivates(*N);
    if (!failed())
        walkNest(*N);
    if (!failed())
        checkEffects(*N);
    if (!failed())
        checkClaims(*N);
    return failed() ? nullptr : std::move(N);
}

} // namespace hpf
