// Proves that loops carry no dependence.
#include "passes/Prover.h"
#include "analysis/Reach.h"
#include "passes/Doubts.h"
#include "passes/Privatize.h"
#include "passes/Views.h"
#include "program/LibraryTable.h"

using namespace clang;

namespace hpf {

const Doubts &Prover::doubts() const {
    if (!Doubted)
        Doubted = std::make_shared<Doubts>(N);
    return *Doubted;
}

bool Prover::areApart(const Access &Writer, const Access &Other, std::vector<Guard> &Guards,
                      llvm::function_ref<bool()> Conflicts) const {
    Aliasing Relation = aliasing(Writer, Other);
    if (Relation != Aliasing::IfNotApart)
        return Relation == Aliasing::None || (Relation == Aliasing::Same && !Conflicts());
    if (!isAvailableEarly(N, Writer, Writer.Place.Base) || !isAvailableEarly(N, Other, Other.Place.Base))
        return false;
    bool MayBeEqual = Writer.Place.Tables == Other.Place.Tables && !Writer.Place.Base.TakesAddress &&
                      !Other.Place.Base.TakesAddress && rowTypeOf(Writer.Place) == rowTypeOf(Other.Place) &&
                      !Conflicts();
    auto Known = llvm::find_if(Guards, [&](const Guard &G) {
        return (haveOneRoot(*G.One, Writer) && haveOneRoot(*G.Other, Other)) ||
               (haveOneRoot(*G.One, Other) && haveOneRoot(*G.Other, Writer));
    });
    if (Known == Guards.end())
        Guards.push_back({&Writer, &Other, MayBeEqual});
    else
        Known->MayBeEqual &= MayBeEqual;
    return true;
}

bool Prover::mayRead(const CallUse &Use, const Access &Writer) const {
    if (!Writer.Place.IsPrivate && llvm::any_of(Use.Does.Outside, [](const auto &Callee) {
            return !libraryFunction(functionOf(Callee.first));
        }))
        return true;
    if (Writer.Place.IsPrivate || (!Use.Does.ReadsMemory && !Use.Does.ReadsMapped))
        return false;
    return llvm::any_of(Use.Call->arguments(), leadsFurther) ||
           llvm::any_of(Use.Call->arguments(), mayLeadFurther) ||
           llvm::any_of(Use.Does.Statics, [&](const VarDecl *V) {
               return V == Writer.Place.Object || holdsPointer(V->getType()) ||
                      (!Writer.Place.Object && !V->getType()->isScalarType() &&
                       !V->getType().isConstant(N.U.Context));
           });
}

bool isSamePlace(const Address &A, const Address &B) {
    return !A.Subscripts.empty() &&
           llvm::equal(A.Subscripts, B.Subscripts,
                       [](const Subscript &X, const Subscript &Y) { return X.Value == Y.Value; }) &&
           llvm::equal(A.Path, B.Path, [](const Selector &X, const Selector &Y) {
               return X.Member == Y.Member && X.Index == Y.Index;
           });
}

bool startsObject(const Nest &N, const Address &Place) {
    const Objects Behind = N.P.Calls.objectsBehind(Place.Base.Value);
    return !Place.Tables && !Place.Base.TakesAddress && Behind.AreAll && Behind.IsAtStart;
}

bool Prover::carriesDependence(const Access &Writer, const Access &Other, bool Ordered) const {
    // A statement of a forall never stores twice to one place, whatever its subscripts are.
    if (N.isForall() && Writer.In == Other.In && !Other.Escapes &&
        (&Writer == &Other || (isSamePlace(Writer.Place, Other.Place) &&
                               (!Writer.IsConditional || N.U.isWithin(Other.Source, Writer.Store)))))
        return false;
    for (const Loop *L = Writer.In; L; L = L->Parent)
        if (Other.In->isWithin(L) && Test.mayConflict(Writer, Other, *L, Ordered))
            return true;
    return false;
}

bool Prover::hasPrivateScalars(const Loop &L) const {
    return llvm::all_of(N.ScalarStores, [&](const ScalarStore &S) {
        return !S.In->isWithin(&L) || N.U.isDeclaredWithin(S.Variable, L.For) ||
               !N.P.Live.readBeforeWritten(N.Mark.Function, L.For, S.Variable);
    });
}

/// Variables that are read by name are no accesses. So nothing else shows that a store which one iteration
/// makes changes them for the others.
static bool mayChangeVariable(const Nest &N, const Access &Writer, const Loop &L) {
    if (const VarDecl *Object = Writer.Place.Object)
        return !Object->getType()->isArrayType() && !N.Scratches.count(Object) &&
               anyPart(L.For, [&](const Stmt *S) { return variableOf(loadedBy(S)) == Object; });
    return Writer.IsConditional && !Writer.Hint.Mapped &&
           !Writer.Place.anySubscript([&](const Poly &Value) { return Value.dependsOn(&L); });
}

bool Prover::isIndependent(const Loop &L, std::vector<Guard> &Guards, bool OneByOne,
                           llvm::function_ref<bool(const Access &, const Access &)> IsExcused) const {
    if (!L.Parent)
        return true;
    if (N.isForall())
        return isVouchedFor(*this, L);
    if (!L.Head.Index || L.Head.DoesMore || L.IsLeftEarly || !hasPrivateScalars(L))
        return false;
    if (isVouchedFor(*this, L))
        return llvm::none_of(L.Mark->Reductions, [&](const ReductionClause &Clause) {
            return llvm::any_of(Clause.Items, [&](const Operand *Item) {
                return llvm::none_of(N.Reductions,
                                     [&](const Reduction &R) { return sameExpression(R.Item, Item->Value); });
            });
        });
    for (const CallUse &Use : N.Calls)
        if (Use.In->isWithin(&L) && (Use.Does.PlainStore || Use.Does.MappedStore ||
                                     (Use.Does.WritesMapped && !Use.Does.Outside.empty())))
            return false;
    std::set<const VarDecl *> Scratch;
    for (const Access &Writer : N.Accesses) {
        if (OneByOne && Writer.Store && Writer.In->isWithin(&L) &&
            (Scratch.count(Writer.Place.Object) || isScratchOf(N, Writer, L)))
            Scratch.insert(Writer.Place.Object);
        if (!Writer.Store || !Writer.In->isWithin(&L) || Scratch.count(Writer.Place.Object) ||
            (Writer.Place.Object && N.U.isDeclaredWithin(Writer.Place.Object, L.For)))
            continue;
        if (mayChangeVariable(N, Writer, L))
            return false;
        for (const CallUse &Use : N.Calls)
            if (Use.In->isWithin(&L) && mayRead(Use, Writer))
                return false;
        for (const Access *Other : Test.partnersOf(Writer))
            if (Other->In->isWithin(&L) && !areApart(Writer, *Other, Guards, [&] {
                    return Test.mayConflict(Writer, *Other, L) &&
                           !(IsExcused && haveOneRoot(Writer, *Other) && IsExcused(Writer, *Other));
                }))
                return false;
    }
    return true;
}

} // namespace hpf
