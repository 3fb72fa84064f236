// Bounds the elements that a function touches through its pointer parameters, or by name.
#include "analysis/Confinement.h"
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

/// If the pointer's only change is one `++` in each iteration of a counted loop that runs once: that loop.
static Loop loopThatSteps(const Unit &U, ArrayRef<const Stmt *> Changes) {
    std::vector<const Stmt *> Loops;
    const auto *Step = Changes.size() == 1 ? dyn_cast<UnaryOperator>(Changes[0]) : nullptr;
    for (const Stmt *S = Step; S; S = U.parentOf(S))
        if (isLoop(S))
            Loops.push_back(S);
    const Loop L = countedLoop(U, Loops.size() == 1 ? Loops[0] : nullptr);
    return L.Head.Index && !L.Head.Step && Step->isIncrementOp() &&
                   (U.isWithin(Step, L.For->getBody()) || U.isWithin(Step, L.For->getInc()))
               ? L
               : Loop();
}

/// The most steps that the pointer has made when it is used.
static Poly stepsBefore(const Unit &U, const Evaluator &Values, Loop L, const Stmt *Step, const Stmt *Use) {
    L.Bound = Values.integer(L.Head.Bound);
    const Poly Trips = (L.limit() - Values.integer(L.Head.First)) * L.direction() + 1;
    const Stmt *Statement = Step;
    while (isa<Expr>(U.parentOf(Statement)))
        Statement = U.parentOf(Statement);
    const bool IsEarlier = U.isWithin(Use, Step) ||
                           (U.isWithin(Use, L.For->getBody()) &&
                            (Statement == L.For->getInc() ||
                             U.Log.position(Use->getBeginLoc()) < U.Log.position(Statement->getBeginLoc())));
    return IsEarlier ? Trips - 1 : Trips;
}

bool Evaluator::addReach(const CallExpr *Call, unsigned Number, const Poly &Start,
                         std::vector<Poly> &Offsets) const {
    if (const int64_t Count = elementsUsedByLibrary(U.Context, Call, Number)) {
        Offsets.insert(Offsets.end(), {Start, Start + (Count - 1)});
        return true;
    }
    const FunctionDecl *Callee = definitionOf(Call);
    if (!Callee || Callee->isVariadic() || !takesAsItIs(Call, Number) ||
        Callee->getParamDecl(Number)->getType()->getPointeeType()->isArrayType())
        return false;
    const VarDecl *Pointer = Callee->getParamDecl(Number);
    if (staysInElement(U, Pointer)) {
        Offsets.push_back(Start);
        return true;
    }
    if (anyPart(Callee->getBody(), llvm::IsaPred<LabelStmt>))
        return false;
    std::vector<const Stmt *> Changes;
    for (const Stmt *Name : U.namesOf(Pointer))
        if (!loadedBy(U.userOf(Name)))
            Changes.push_back(U.userOf(Name));
    const Loop Steps = loopThatSteps(U, Changes);
    if (!Changes.empty() && !Steps.Head.Index)
        return false;
    Evaluator Inner = enter(Call);
    return Inner.visitCallee(Callee->getBody(), Callee->getBody(), [&](const Stmt *S) {
        if (variableAt(S) != Pointer)
            return true;
        const auto *Value = cast<Expr>(U.userOf(S));
        Poly Offset = Start + (operandOf(Value, UO_PreInc) ? 1 : 0);
        if (Steps.Head.Index)
            Offset = Offset + N.Pool.opaque(Current, {0, stepsBefore(U, Inner, Steps, Changes[0], S)});
        bool IsBounded = true;
        if (!storedBy(Value) || !U.isDiscarded(Value))
            forEachUse(U, Value,
                       [&](const PointerUse &Use) { IsBounded &= Inner.addUse(Use, Offset, Offsets); });
        return IsBounded;
    });
}

/// Whether the types of its parameters can be spelt before the caller.
static bool isDeclaredBefore(const Unit &U, const FunctionDecl *Callee, unsigned Caller) {
    const FunctionDecl *First = Callee->getFirstDecl();
    const std::string Type = Callee->getType().getCanonicalType().getAsString();
    return First->hasWrittenPrototype() && !First->isLocalExternDecl() &&
           U.Log.position(First->getLocation()) < Caller && !StringRef(Type).contains("(unnamed") &&
           !StringRef(Type).contains("(anonymous");
}

/// The copy stands before the caller, or after a function that is defined later.
bool Evaluator::canCopy(const FunctionDecl *Callee) const {
    const TokenRange Own = U.Log.range(Callee->getSourceRange());
    const unsigned Caller = U.Log.position(N.Mark.Function->getLocation());
    if (Own.End == 0 || !Callee->hasWrittenPrototype() || !Callee->getFunctionTypeLoc() ||
        Callee->isVariadic() || Callee->param_empty() || holdsPointer(Callee->getReturnType()) ||
        N.P.hasDirectives(Callee))
        return false;
    if (Own.Begin > Caller)
        return isDeclaredBefore(U, Callee, Caller) &&
               !holdsLine(U.Log, Own, {"define", "undef", "include", "pragma pop_macro"});
    if (Own.End > Caller || U.Log[Own.Begin].File != U.Log[Caller].File)
        return false;
    for (unsigned K = Own.Begin; K < Own.End; ++K)
        if (U.Log[K].Tok.is(tok::identifier) && U.Log[K].Tok.getIdentifierInfo()->hadMacroDefinition())
            return false;
    return !holdsLine(U.Log, {Own.Begin, Caller + 1}, {"undef", "include", "pragma pop_macro"});
}

/// Programs pass `a[0]` or `*a` for all elements of the array, as they do `&a[0][0]`.
static Address asPassed(Address Start, const ParmVarDecl *Parameter) {
    Start.IsFlat |= !Start.Tables && Start.Subscripts.size() > 1 &&
                    !Parameter->getType()->getPointeeType()->isArrayType() &&
                    llvm::all_of(Start.Subscripts, [](const Subscript &Each) { return Each.Value == 0; });
    return Start;
}

std::vector<Access> Evaluator::readsOf(const CallExpr *Call) const {
    const FunctionDecl *Callee = definitionOf(Call);
    if (!Callee || anyPart(Call, storedBy))
        return {};
    Evaluator Inner = enter(Call);
    for (auto [Number, Parameter] : llvm::enumerate(Callee->parameters()))
        if (takesAsItIs(Call, Number) && !changes(Callee->getBody(), Parameter))
            Inner.Known.Pointers[Parameter] = asPassed(unspelt(pointer(Call->getArg(Number))), Parameter);
    std::vector<Access> Reads;
    // Only the copy names such a variable, and a later function's copy stands where it is visible.
    auto isPlainData = [&](const VarDecl *Variable) {
        return U.Log.position(Callee->getLocation()) > U.Log.position(Call->getBeginLoc()) &&
               U.Context.getBaseElementType(Variable->getType())->isArithmeticType() &&
               !N.P.Maps.arrayOf(Variable);
    };
    auto follows = [&](const Stmt *S) {
        const VarDecl *Variable = variableAt(S);
        if (Variable && Variable->hasGlobalStorage())
            return !Variable->isStaticLocal() &&
                   (U.isVisibleIn(Variable, N.Mark.Function) || isPlainData(Variable));
        if (const auto *Further = dyn_cast<CallExpr>(S))
            return !N.P.Calls.of(Further).ReadsMapped && !N.P.Calls.of(Further).WritesMapped;
        const Expr *Lvalue = accessedBy(S);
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
    Loop L = countedLoop(U, S);
    for (const Stmt *Part : evaluatedChildren(S)) {
        const bool Bounds = L.Head.Index && Part == L.For->getBody();
        if (Bounds) {
            L.Bound = integer(L.Head.Bound);
            Known.Integers[L.Head.Index] = N.Pool.opaque(Current, {integer(L.Head.First), L.limit()});
        }
        if (!visitCallee(Part, Body, Visit))
            return false;
        if (Bounds)
            Known.Integers.erase(L.Head.Index);
    }
    for (const VarDecl *Variable : variablesDeclaredBy(S))
        if (!changes(Body, Variable))
            assign(Variable, Variable->getInit());
    return true;
}

/// The pointer may be offset, and then be passed on, or lead to an element whose parts are only read or
/// written.
bool Evaluator::addUse(const PointerUse &Use, Poly Offset, std::vector<Poly> &Offsets) const {
    ArrayRef<const Expr *> Path = Use.Path;
    for (; const BinaryOperator *Sum = asBinary(Path.empty() ? nullptr : Path[0], BO_Add, BO_Sub);
         Path = Path.drop_front())
        Offset = Offset + integer(Sum->getLHS()->getType()->isPointerType() ? Sum->getRHS() : Sum->getLHS()) *
                              (Sum->getOpcode() == BO_Sub ? -1 : 1);
    if (Path.empty())
        return Use.Kind == PointerUse::Passes &&
               addReach(cast<CallExpr>(Use.User), Use.Number, Offset, Offsets);
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Path[0]))
        Offset = Offset + integer(Element->getIdx());
    if (!llvm::is_contained(Offsets, Offset))
        Offsets.push_back(Offset);
    return Use.accesses() && pointerOf(Path[0]) &&
           llvm::all_of(Path.drop_front(), llvm::IsaPred<MemberExpr, ArraySubscriptExpr>);
}

} // namespace hpf
