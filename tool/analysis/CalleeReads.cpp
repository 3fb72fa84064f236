// Follows the body of a called function, and finds the mapped elements that it reads.
#include "analysis/Evaluator.h"
#include "source/Lines.h"

using namespace clang;

namespace hpf {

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

bool Evaluator::visitCallee(const Stmt *S, const Stmt *Body, llvm::function_ref<bool(const Stmt *)> Visit) {
    if (!Visit(S))
        return false;
    Loop L = countedLoop(U, S);
    for (const Stmt *Part : evaluatedChildren(S)) {
        const bool Bounds = L.Head.Index && Part == L.For->getBody();
        if (Bounds) {
            L.Bound = integer(L.Head.Bound);
            std::vector<Poly> Ends{integer(L.Head.First), L.limit()};
            if (L.direction() < 0)
                std::swap(Ends[0], Ends[1]);
            Known.Integers[L.Head.Index] = N.Pool.opaque(Current, Ends);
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

} // namespace hpf
