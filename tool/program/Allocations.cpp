// Finds the allocations that are assigned to mapped pointers.
#include "program/Allocations.h"
#include "program/PointsTo.h"

using namespace clang;

namespace hpf {

Allocations::Allocations(const Unit &U, const Mappings &Maps) : U(U), Maps(Maps) {
    for (const auto &[To, Value, At] : U.Bindings) {
        if (asBinary(At, BO_Assign))
            assigned(storedBy(At), Value);
        else if (isa_and_nonnull<DeclStmt, InitListExpr>(At))
            add({Maps.of(To), dyn_cast<VarDecl>(To)}, Value);
    }
    U.forEachPartOfProgram([&](const Stmt *S) {
        if (const CallExpr *Call = operandOf(S, UO_AddrOf) ? memalignOf(U, S) : nullptr)
            add(pointerNamed(operandOf(S, UO_AddrOf)), Call);
    });
    for (const Mapping &M : Maps.all()) {
        if (M.Form == Mapping::Template && M.Layout && !isReady(M, M.Shape.D->Tokens.Begin))
            Pending.insert(&M);
        if (M.Form == Mapping::Array && M.Layout && M.Layout.D->Block &&
            !isReady(M, U.Log.position(M.Decl->getLocation())))
            Pending.insert(&M);
    }
}

const Allocation *Allocations::at(const CallExpr *Call) const {
    auto Site = Sites.find(Call);
    return Site == Sites.end() ? nullptr : &Site->second;
}

bool Allocations::isVisible(Clause C, unsigned Position) const {
    if (!C || C.D->Tokens.Begin < Position)
        return true;
    if (C.aligns() ||
        (C.D->Target &&
         Maps.named(*C.D, C.D->Target->Id.Text, Mapping::Processors)->Shape.D->Tokens.Begin > Position))
        return false;
    auto comesLater = [&](const Stmt *S) {
        const auto *Name = dyn_cast<DeclRefExpr>(S);
        return Name && U.Log.position(Name->getDecl()->getEndLoc()) >= Position;
    };
    return llvm::none_of(C.E->Dims, [&](const Dimension &Dim) {
        return (Dim.Value && anyPart(Dim.Value->Value, comesLater)) ||
               (Dim.High && anyPart(Dim.High->Value, comesLater));
    });
}

bool Allocations::isReady(const Mapping &M, unsigned Position) const {
    return isVisible(M.Layout, Position) && isVisible(M.Shadow, Position) &&
           (M.Form == Mapping::Template || isVisible(M.Shape, Position));
}

/// The site that an allocation would be if it were assigned to `E`; without a mapping if that is not mapped.
Allocation Allocations::pointerNamed(const Expr *E) const {
    Allocation Site;
    Site.Variable = variableOf(E);
    Site.Member = dyn_cast<MemberExpr>(E->IgnoreParenImpCasts());
    Site.Map = Maps.of(Site.Member ? Site.Member->getMemberDecl() : Site.Variable);
    return Site;
}

void Allocations::assigned(const Expr *Target, const Expr *Value) {
    if (!Target->getType()->isPointerType())
        return;
    add(pointerNamed(Target), Value);
    const Expr *Table = isa<MemberExpr>(Target) ? nullptr : pointerOf(Target);
    Allocation Site = Table ? pointerNamed(Table) : Allocation();
    if (!Site.Map || Site.Map->Form != Mapping::Rows || !Site.Map->Shape)
        return;
    addBlock(Site, Value);
    Site.Row = Target;
    add(Site, Value);
}

/// `a[i] = block + i * m` gives a's mapping to what is allocated for `block` in this function.
void Allocations::addBlock(Allocation Site, const Expr *Value) {
    forEachPart(Value, [&](const Stmt *S) {
        const VarDecl *Named = variableAt(S);
        if (Named && !Maps.of(Named) &&
            U.Context.hasSameType(Named->getType(), Site.Map->Decl->getType()->getPointeeType()))
            Site.Block = Named;
    });
    if (!Site.Block)
        return;
    for (const Binding &Each : U.bindingsOf(Site.Block))
        if (Each.Value && !calleeOf(Each.At) && U.functionAround(Each.At) == U.functionAround(Value))
            add(Site, Each.Value);
}

void Allocations::add(Allocation Site, const Expr *Value) {
    const Mapping *M = Site.Map;
    if (!M || !M->Layout || M->Form == Mapping::Array ||
        (M->Form == Mapping::Rows && !Site.Row && !Site.Block))
        return;
    Value = Value->IgnoreParenCasts();
    if (const auto *Choice = dyn_cast<ConditionalOperator>(Value)) {
        add(Site, Choice->getTrueExpr());
        return add(Site, Choice->getFalseExpr());
    }
    if (const auto *Binary = dyn_cast<BinaryOperator>(Value)) {
        if (Binary->getOpcode() == BO_Assign || Binary->isCommaOp())
            add(Site, Binary->getRHS());
        else if (allocates(Binary->getLHS()->IgnoreParenCasts()) ||
                 allocates(Binary->getRHS()->IgnoreParenCasts()))
            U.Report.error(Value->getSourceRange(),
                           "an allocation cannot be offset before it is assigned to " + quoted(M->Name) +
                               "; offset a copy of the pointer");
        return;
    }
    const auto *Call = dyn_cast<CallExpr>(Value);
    if (!allocates(Call))
        return;
    unsigned Position = U.Log.position(Call->getBeginLoc());
    Site.Pending = M->Layout.D->Block && !isReady(*M, Position);
    if (Site.Pending)
        Pending.insert(M);
    if (Site.Row && Site.Row->HasSideEffects(U.Context))
        U.Report.error(Site.Row->getSourceRange(),
                       "the row that takes a mapped allocation must be named without side effects");
    if (Site.Pending && (Site.Row || Site.Block))
        U.Report.error(Call->getSourceRange(),
                       "the directives for " + quoted(M->Name) + " must come before its rows are allocated");
    checkNames(Site, Call);
    Sites.try_emplace(Call, Site);
}

/// A directive's expressions are copied to the allocation, where they must mean the same.
void Allocations::checkNames(const Allocation &Site, const CallExpr *Call) const {
    const Mapping &M = *Site.Map;
    if (M.Layout.D->atFileScope() || Site.Pending || !U.functionAround(Call))
        return;
    if (Site.Member && Site.Member->getBase()->HasSideEffects(U.Context))
        U.Report.error(Site.Member->getSourceRange(),
                       "the struct that takes a mapped allocation must be named without side effects");
    unsigned Position = U.Log.position(Call->getBeginLoc());
    const FunctionDecl *Function = U.functionAround(Call);
    auto hides = [&](const Decl *Other, const ValueDecl *Meant) {
        const auto *Variable = dyn_cast<VarDecl>(Other);
        if (!Variable || Variable->getDeclName() != Meant->getDeclName() ||
            Variable->getCanonicalDecl() == Meant->getCanonicalDecl())
            return false;
        const DeclStmt *Declaration = U.declarationOf(Variable);
        unsigned Declared = U.Log.position(Variable->getLocation());
        return U.Log.position(Meant->getLocation()) < Declared && Declared < Position &&
               (!Declaration || U.isWithin(Call, U.parentOf(Declaration)));
    };
    for (Clause C : {M.Layout, M.Shape, M.Shadow}) {
        if (!C)
            continue;
        bool NeedsSiblings =
            (C.D->Target && isa_and_nonnull<FieldDecl>(C.D->Target->Id.Decl)) ||
            llvm::any_of(C.D->StandIns, [](const auto &StandIn) { return StandIn.second.Decl; });
        if (NeedsSiblings && !Site.Member)
            U.Report.error(Call->getSourceRange(),
                           "the mapping of " + quoted(M.Name) +
                               " names other members, so allocate it after the struct's initializer");
        for (const Operand &O : C.D->Operands)
            forEachPart(O.Value, [&](const Stmt *S) {
                const auto *Name = dyn_cast<DeclRefExpr>(S);
                auto Hides = [&](const Decl *D) { return hides(D, Name->getDecl()); };
                if (Name &&
                    (llvm::any_of(Function->decls(), Hides) || llvm::any_of(Function->parameters(), Hides)))
                    U.Report.error(Call->getSourceRange(), "the mapping of " + quoted(M.Name) + " names " +
                                                               U.quote(Name) +
                                                               ", which another variable hides here");
            });
    }
}

} // namespace hpf
