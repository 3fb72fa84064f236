// Bounds the elements that a function touches through its pointer parameters, or by name.
#include "analysis/Evaluator.h"
#include "source/Lines.h"

using namespace clang;

namespace hpf {

std::optional<Poly> Evaluator::reach(const CallExpr *Call, unsigned Number) const {
    std::vector<Poly> Offsets;
    if (!addReach(Call, Number, 0, Offsets))
        return std::nullopt;
    return llvm::all_of(Offsets, [](const Poly &Offset) { return Offset == 0; })
               ? Poly()
               : bounded(N.Pool.opaque(Current, Offsets));
}

bool Evaluator::takesAsItIs(const CallExpr *Call, unsigned Number) const {
    const ParmVarDecl *Parameter = Call->getDirectCallee()->getDefinition()->getParamDecl(Number);
    QualType Given = Call->getArg(Number)->IgnoreParenImpCasts()->getType();
    if (Given->isArrayType())
        Given = U.Context.getArrayDecayedType(Given);
    if (!Given->isPointerType() || !Parameter->getType()->isPointerType())
        return false;
    Qualifiers Ignored;
    return U.Context.typesAreCompatible(
        U.Context.getUnqualifiedArrayType(Parameter->getType()->getPointeeType(), Ignored),
        U.Context.getUnqualifiedArrayType(Given->getPointeeType(), Ignored));
}

namespace {

/// A pointer whose only change is one `++` in each iteration of a counted loop that runs once.
struct Stepping {
    const ForStmt *For;
    const UnaryOperator *Step;
    Header Head;
};

} // namespace

static std::optional<Stepping> steppingOf(const Unit &U, const Stmt *Body, const VarDecl *Pointer) {
    std::vector<const Stmt *> Changes, Loops;
    forEachPart(Body, [&](const Stmt *S) {
        const auto *Unary = dyn_cast<UnaryOperator>(S);
        if (variableOf(Unary && Unary->getOpcode() == UO_AddrOf ? Unary->getSubExpr() : storedBy(S)) ==
            Pointer)
            Changes.push_back(S);
    });
    const auto *Step = Changes.size() == 1 ? dyn_cast<UnaryOperator>(Changes[0]) : nullptr;
    for (const Stmt *S = Step; S; S = U.parentOf(S))
        if (isLoop(S))
            Loops.push_back(S);
    const auto *For = Loops.size() == 1 ? dyn_cast<ForStmt>(Loops[0]) : nullptr;
    if (!For || !Step->isIncrementOp() ||
        !(U.isWithin(Step, For->getBody()) || U.isWithin(Step, For->getInc())))
        return std::nullopt;
    Loop L;
    L.Head = parseHeader(For);
    const bool Counts = L.Head.Index && !L.Head.Step && L.Head.Relation != BO_NE &&
                        L.direction() == (L.Head.Subtracts ? -1 : 1) && L.Head.Index->hasLocalStorage() &&
                        !mentions(L.Head.First, L.Head.Index) && !changes(For->getBody(), L.Head.Index);
    return Counts ? std::optional(Stepping{For, Step, L.Head}) : std::nullopt;
}

/// The most steps that the pointer has made when it is used.
static Poly stepsBefore(const Unit &U, const Evaluator &Values, const Stepping &How, const Stmt *Use) {
    Loop L;
    L.Head = How.Head;
    L.Bound = Values.integer(L.Head.Bound);
    const Poly Trips = (L.limit() - Values.integer(L.Head.First)) * L.direction() + 1;
    const Stmt *Statement = How.Step;
    while (isa<Expr>(U.parentOf(Statement)))
        Statement = U.parentOf(Statement);
    const bool IsEarlier = U.isWithin(Use, How.Step) ||
                           (U.isWithin(Use, How.For->getBody()) &&
                            (Statement == How.For->getInc() ||
                             U.Log.position(Use->getBeginLoc()) < U.Log.position(Statement->getBeginLoc())));
    return IsEarlier ? Trips - 1 : Trips;
}

/// Whether nothing takes the value of the expression.
static bool isDiscarded(const Unit &U, const Stmt *S) {
    const Stmt *User = U.parentOf(S);
    if (const auto *Comma = dyn_cast<BinaryOperator>(User); Comma && Comma->isCommaOp())
        return Comma->getLHS() == S || isDiscarded(U, Comma);
    return isa<ForStmt>(User) || (isa<CompoundStmt>(User) && !isa_and_nonnull<StmtExpr>(U.parentOf(User)));
}

bool Evaluator::addReach(const CallExpr *Call, unsigned Number, const Poly &Start,
                         std::vector<Poly> &Offsets) const {
    const FunctionDecl *Callee = definitionOf(Call);
    if (!Callee || Callee->isVariadic() || !takesAsItIs(Call, Number) ||
        Callee->getParamDecl(Number)->getType()->getPointeeType()->isArrayType() ||
        anyPart(Callee->getBody(), [](const Stmt *S) { return isa<LabelStmt>(S); }))
        return false;
    const VarDecl *Pointer = Callee->getParamDecl(Number);
    const std::optional<Stepping> Steps = steppingOf(U, Callee->getBody(), Pointer);
    if (!Steps && changes(Callee->getBody(), Pointer))
        return false;
    Evaluator Inner = enter(Call);
    return Inner.visitCallee(Callee->getBody(), Callee->getBody(), [&](const Stmt *S) {
        if (!isa<DeclRefExpr>(S) || variableOf(cast<Expr>(S)) != Pointer)
            return true;
        if (!Steps)
            return Inner.addUse(cast<Expr>(S), {Pointer, Start, Offsets});
        const Poly Moved = Start + N.Pool.opaque(Current, {0, stepsBefore(U, Inner, *Steps, S)});
        if (!U.isWithin(S, Steps->Step))
            return Inner.addUse(cast<Expr>(S), {Pointer, Moved, Offsets});
        return isDiscarded(U, Steps->Step) ||
               Inner.addUse(Steps->Step, {Pointer, Moved + (Steps->Step->isPrefix() ? 1 : 0), Offsets});
    });
}

bool Evaluator::canCopy(const FunctionDecl *Callee) const {
    const TokenRange Own = U.Log.range(Callee->getSourceRange());
    const unsigned Caller = U.Log.position(N.Mark.Function->getLocation());
    if (Own.End == 0 || Own.End > Caller || U.Log[Own.Begin].File != U.Log[Caller].File ||
        !Callee->hasWrittenPrototype() || !Callee->getFunctionTypeLoc() || Callee->isVariadic() ||
        Callee->param_empty() || holdsPointer(Callee->getReturnType()) ||
        llvm::any_of(N.P.All, [&](const Directive &D) { return D.Function == Callee && D.Block; }))
        return false;
    for (unsigned K = Own.Begin; K < Own.End; ++K)
        if (U.Log[K].Tok.is(tok::identifier) && U.Log[K].Tok.getIdentifierInfo()->hadMacroDefinition())
            return false;
    return !holdsLine(U.Log, {Own.Begin, Caller + 1}, {"undef", "include", "pragma pop_macro"});
}

std::vector<Access> Evaluator::readsOf(const CallExpr *Call) const {
    const FunctionDecl *Callee = definitionOf(Call);
    if (!Callee || anyPart(Call, [](const Stmt *S) { return storedBy(S); }))
        return {};
    Evaluator Inner = enter(Call);
    for (auto [Number, Parameter] : llvm::enumerate(Callee->parameters())) {
        if (!takesAsItIs(Call, Number) || changes(Callee->getBody(), Parameter))
            continue;
        Address &Place = Inner.Known.Pointers[Parameter] = pointer(Call->getArg(Number));
        Place.Element = nullptr;
        for (Subscript &S : Place.Subscripts)
            S.Source = nullptr;
    }
    std::vector<Access> Reads;
    auto follows = [&](const Stmt *S) {
        const VarDecl *Variable = isa<DeclRefExpr>(S) ? variableOf(cast<Expr>(S)) : nullptr;
        if (Variable && Variable->hasGlobalStorage())
            return U.isVisibleIn(Variable, N.Mark.Function) && !Variable->isStaticLocal();
        if (const auto *Further = dyn_cast<CallExpr>(S))
            return !N.P.Calls.of(Further).ReadsMapped && !N.P.Calls.of(Further).WritesMapped;
        const Expr *Lvalue = storedBy(S) ? storedBy(S) : loadedBy(S);
        if (!Lvalue || !N.P.Pointers.mayBeMapped(Lvalue))
            return !isa<LabelStmt>(S);
        Address Place = Inner.lvalue(Lvalue);
        if (Place.IsPrivate)
            return true;
        for (Subscript &Each : Place.Subscripts)
            if (!Each.Value.any(
                    [](const Atom *A) { return A->Kind == Atom::Opaque || A->Kind == Atom::Residue; }))
                Each.Source = nullptr;
        Reads.push_back(
            {Lvalue, nullptr, Place, N.P.Pointers.hint(pointerOf(Lvalue)), Current, true, false, true});
        return !storedBy(S) && Place.Element && !Lvalue->getType().isVolatileQualified();
    };
    return Inner.visitCallee(Callee->getBody(), Callee->getBody(), follows) ? Reads : std::vector<Access>();
}

/// Stops when `Visit` returns false. Follows only variables that never change, and the indices of counted
/// loops.
bool Evaluator::visitCallee(const Stmt *S, const Stmt *Body, llvm::function_ref<bool(const Stmt *)> Visit) {
    if (!Visit(S))
        return false;
    const auto *Counted = dyn_cast<ForStmt>(S);
    Loop L;
    L.Head = Counted ? parseHeader(Counted) : Header();
    for (const Stmt *Part : evaluatedChildren(S)) {
        bool Bounds = L.Head.Index && Part == Counted->getBody() && L.Head.Relation != BO_NE &&
                      L.Head.Index->hasLocalStorage() && !mentions(L.Head.First, L.Head.Index) &&
                      !changes(Part, L.Head.Index);
        if (Bounds) {
            L.Bound = integer(L.Head.Bound);
            Bounds = (L.Head.Step ? constantOf(L.Head.Step, U.Context).value_or(0) : 1) *
                         (L.Head.Subtracts ? -1 : 1) * L.direction() >
                     0;
        }
        if (Bounds)
            Known.Integers[L.Head.Index] = N.Pool.opaque(Current, {integer(L.Head.First), L.limit()});
        if (!visitCallee(Part, Body, Visit))
            return false;
        if (Bounds)
            Known.Integers.erase(L.Head.Index);
    }
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
        for (const Decl *Member : Declaration->decls())
            if (const auto *Variable = dyn_cast<VarDecl>(Member); Variable && !changes(Body, Variable))
                assign(Variable, Variable->getInit());
    return true;
}

/// The pointer may be offset, and then dereferenced or passed on.
bool Evaluator::addUse(const Expr *Use, const Search &For) {
    Poly Offset = For.Start;
    for (const Stmt *User = U.parentOf(Use); isa_and_nonnull<Expr>(User);
         Use = cast<Expr>(User), User = U.parentOf(Use)) {
        const auto *Sum = dyn_cast<BinaryOperator>(User);
        if (isa<ParenExpr, ImplicitCastExpr>(User) && cast<Expr>(User)->getType()->isPointerType())
            continue;
        if (Sum && Sum->isAdditiveOp() && Sum->getType()->isPointerType()) {
            Offset = Offset + integer(Sum->getLHS() == Use ? Sum->getRHS() : Sum->getLHS()) *
                                  (Sum->getOpcode() == BO_Sub ? -1 : 1);
            continue;
        }
        if (const auto *Call = dyn_cast<CallExpr>(User))
            return addReach(Call, llvm::find(Call->arguments(), Use) - Call->arg_begin(), Offset,
                            For.Offsets);
        if (pointerOf(cast<Expr>(User)) != Use)
            return false;
        if (const auto *Element = dyn_cast<ArraySubscriptExpr>(User))
            Offset = Offset + integer(Element->getIdx());
        if (!llvm::is_contained(For.Offsets, Offset))
            For.Offsets.push_back(Offset);
        return staysInElement(cast<Expr>(User));
    }
    return false;
}

/// Whether the element, or a part of it, is only read or written: no pointer to it lives on.
bool Evaluator::staysInElement(const Expr *Lvalue) const {
    const auto *User = dyn_cast_or_null<Expr>(U.parentOf(Lvalue));
    if (User && Lvalue->getType()->isArrayType() && !isa<ParenExpr>(User)) {
        const auto *Element = dyn_cast_or_null<ArraySubscriptExpr>(U.parentOf(User));
        return Element && staysInElement(Element);
    }
    return User &&
           (isa<ParenExpr, MemberExpr>(User) ? staysInElement(User) : loadedBy(User) || storedBy(User));
}

} // namespace hpf
