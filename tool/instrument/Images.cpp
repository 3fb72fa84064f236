#include "emit/Code.h"
#include "instrument/Parts.h"
// GCC finds a null pointer in its walk over C++ classes, on a path that is never taken.
#pragma GCC diagnostic ignored "-Wnonnull"
#include <clang/AST/RecursiveASTVisitor.h>

using namespace clang;

namespace hpf {

/// As in `= {0}`, which says no more than that the sections start out as zeros.
static bool isZeros(const Expr *Init, const SourceManager &SM) {
    if (!Init || isa<ImplicitValueInitExpr>(Init))
        return true;
    if (SM.isInSystemMacro(Init->getBeginLoc()))
        return false;
    if (const auto *List = dyn_cast<InitListExpr>(Init))
        return llvm::all_of(List->inits(), [&](const Expr *Each) { return isZeros(Each, SM); });
    const auto *Whole = dyn_cast<IntegerLiteral>(Init->IgnoreParenImpCasts());
    const auto *Real = dyn_cast<FloatingLiteral>(Init->IgnoreParenImpCasts());
    return (Whole && Whole->getValue().isZero()) || (Real && Real->getValue().isPosZero());
}

bool hasImage(const Program &P, const Mapping &Array) {
    auto needsImage = [&](const VarDecl *Each) {
        const Expr *Init = Each->getInit();
        return !P.U.Log.find(Each->getLocation()) ||
               (Init && (Each->getTypeSourceInfo()->getType()->isIncompleteArrayType() ||
                         !isZeros(Init, P.U.Context.getSourceManager())));
    };
    return !P.U.Opts.Model.Processes || llvm::any_of(Array.variable()->redecls(), needsImage);
}

std::string declaredText(const Program &P, const Mapping &Array) {
    return hasImage(P, Array) ? Array.Name : "(*" + Array.Name + ")";
}

std::string placeholderText(const Program &P, const Mapping &Array) {
    auto Found = llvm::find_if(P.Maps.all(), [&](const Mapping &M) { return &M == &Array; });
    return format("HPF_PLACEHOLDER({0})", std::distance(P.Maps.all().begin(), Found));
}

std::string arrayText(const Program &P, const Mapping &Array, bool IsConstant) {
    if (IsConstant)
        return format("(*(__typeof__({0}) *){1})", declaredText(P, Array), placeholderText(P, Array));
    return (hasImage(P, Array) ? "HPF_ARRAY_WITH_IMAGE(" : "HPF_ARRAY(") + Array.Name + ")";
}

namespace {

/// A name may stand wherever a type or a constant does, so this visits more than statements.
class Respeller : public RecursiveASTVisitor<Respeller> {
public:
    Respeller(const Program &P, Printer &Print) : Log(P.U.Log), Print(Print) {
        for (const Mapping &M : P.Maps.all())
            if (M.Form == Mapping::Array && P.Maps.arrayOf(M.variable()) && !hasImage(P, M))
                Spellings[M.variable()->getCanonicalDecl()] = declaredText(P, M);
    }

    bool hasWork() const { return !Spellings.empty(); }

    bool VisitDeclRefExpr(const DeclRefExpr *Name) {
        respell(Name->getDecl(), Name->getLocation());
        return true;
    }

    bool VisitVarDecl(const VarDecl *Variable) {
        if (!respell(Variable, Variable->getLocation()) || !Variable->getInit())
            return true;
        const TokenRange Init = Log.range(Variable->getInit()->getSourceRange());
        for (unsigned Index = Init.Begin; Index < Init.End; ++Index)
            Print.Respelled[Index] = Index == Init.Begin ? "0" : "";
        return true;
    }

private:
    bool respell(const Decl *Named, SourceLocation Loc) {
        const auto Found = Spellings.find(Named->getCanonicalDecl());
        const std::optional<unsigned> Index = Found == Spellings.end() ? std::nullopt : Log.find(Loc);
        if (Index)
            Print.Respelled.try_emplace(*Index, Found->second);
        return Index.has_value();
    }

    const TokenLog &Log;
    Printer &Print;
    std::map<const Decl *, std::string> Spellings;
};

} // namespace

void dropImages(const Program &P, Printer &Print) {
    Respeller Visitor(P, Print);
    for (Decl *Member : P.U.Context.getTranslationUnitDecl()->decls())
        if (Visitor.hasWork() && !P.U.Context.getSourceManager().isInSystemHeader(
                                     P.U.Context.getSourceManager().getExpansionLoc(Member->getLocation())))
            Visitor.TraverseDecl(Member);
}

} // namespace hpf
